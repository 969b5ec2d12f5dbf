// Gathers the observations of all objects, and puts them in the history's order.
#pragma once

#include <map>

#include "base/observations.hpp"
#include "kube/history/stream.hpp"
#include "kube/objects/cluster.hpp"

namespace kr::kube::history {

// The views of models/history.kr.
inline Cell pod_cell(size_t slot, std::string field) { return {"see_pod", slot, std::move(field)}; }
inline Cell workload_cell(size_t workload, std::string field) { return {"see_workload", workload, std::move(field)}; }
inline Cell node_cell(size_t node, std::string field) { return {"see_node", node, std::move(field)}; }
inline Cell event_cell(size_t event, std::string field) { return {"see_event", event, std::move(field)}; }

constexpr std::int64_t kNone = -1;

class Script {
 public:
  explicit Script(const Cluster& cluster) : cluster_(cluster) {}

  void follow(Cell cell) { followed_.push_back(std::move(cell)); }
  // The one observation that has the event's changes. `what` joins its text: "is bound to node-a".
  Observation& changes_at(const WatchEvent& event, const std::string& what);
  // Something that must be so by the time of the event.
  Observation& check_at(const WatchEvent& event, const std::string& what, Observation::Condition condition);
  // Something that no state shows, about the object of this cell.
  void impossible_at(const WatchEvent& event, const std::string& what, Cell cell);
  // One that the history does not have, right after the event.
  Observation& add_after(const WatchEvent& event, const std::string& what);

  // "a container that crashes needs --fault container-crash", unless that fault is allowed.
  [[nodiscard]] std::string unless_allowed(const std::string& fault, const std::string& subject) const;

  [[nodiscard]] size_t events_used() const;
  // With the index in the history of each.
  [[nodiscard]] std::pair<Observations, std::vector<size_t>> finish() const;

 private:
  enum class Turn : std::uint8_t { Check, Changes, After };
  Observation& add(const WatchEvent& event, Turn turn, const std::string& what);

  const Cluster& cluster_;
  std::vector<Cell> followed_;
  std::multimap<std::pair<size_t, Turn>, Observation> observations_;
};

// Lets the action of `outside` in models/history.kr bring it about, if the controllers do not readily.
void allow_outside(Observation& observation, const std::string& action);

}  // namespace kr::kube::history
