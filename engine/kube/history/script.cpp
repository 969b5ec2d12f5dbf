#include "kube/history/script.hpp"

#include <fmt/core.h>

#include "kube/objects/relations.hpp"

namespace kr::kube::history {

Observation& Script::add(const WatchEvent& event, Turn turn, const std::string& what) {
  return observations_
      .emplace(std::pair(event.index, turn),
               Observation{.span = event.object.root.span(), .text = event.name() + " " + what})
      ->second;
}

Observation& Script::changes_at(const WatchEvent& event, const std::string& what) {
  const auto known = observations_.find({event.index, Turn::Changes});
  if (known == observations_.end()) return add(event, Turn::Changes, what);
  if (!known->second.text.ends_with(what)) known->second.text += " and " + what;
  return known->second;
}

Observation& Script::check_at(const WatchEvent& event, const std::string& what, Observation::Condition condition) {
  Observation& observation = add(event, Turn::Check, what);
  observation.conditions.push_back(std::move(condition));
  return observation;
}

void Script::impossible_at(const WatchEvent& event, const std::string& what, Cell cell) {
  check_at(event, what, {std::move(cell), std::numeric_limits<std::int64_t>::max()});
}

Observation& Script::add_after(const WatchEvent& event, const std::string& what) {
  return add(event, Turn::After, what);
}

std::string Script::unless_allowed(const std::string& fault, const std::string& subject) const {
  return allowed_fault(cluster_, fault) == nullptr ? fmt::format("{} needs --fault {}", subject, fault) : "";
}

size_t Script::events_used() const {
  std::set<size_t> used;
  for (const auto& [place, observation] : observations_) used.insert(place.first);
  return used.size();
}

std::pair<Observations, std::vector<size_t>> Script::finish() const {
  Observations all{followed_, {}};
  std::vector<size_t> indices;
  for (const auto& [place, observation] : observations_) {
    all.sequence.push_back(observation);
    indices.push_back(place.first);
  }
  return {std::move(all), std::move(indices)};
}

void allow_outside(Observation& observation, const std::string& action) {
  if (observation.agent == Observation::Agent::Any) observation.agent = Observation::Agent::PreferablyModel;
  observation.outside_actions.push_back("outside." + action);
}

}  // namespace kr::kube::history
