// What is drawn at random of a cluster, and how that is written as manifests.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "plain/dice.hpp"
#include "slices/random_cluster.hpp"

namespace clusters {

using Json = nlohmann::json;
using plain::Dice;

constexpr const char* kHost = "kubernetes.io/hostname";
constexpr const char* kZone = "topology.kubernetes.io/zone";
constexpr const char* kTaintKey = "dedicated";

// In percent of a usual node.
struct Room {
  int cpu = 0;
  int memory = 0;
};

struct Node {
  std::string name;
  std::string zone;
  bool has_ssd = false;
  Room room{100, 100};
  int most_pods = 110;
  std::string taint{};  // Its effect.
  bool is_cordoned = false;
  bool is_lost = false;
  Json labels = Json::object();  // More of them.
};

struct Pod {
  enum class State { Ready, Unready, Crashing, Terminating, Starting, Pending };
  State state;
  std::string node;  // Empty while it is Pending.
  bool is_outdated = false;
};

struct Workload {
  std::string name;
  std::string kind;
  int replicas = 1;
  std::string image{};
  Room request{5, 5};
  bool has_host_port = false;
  Json spec = Json::object();         // More fields of its own, or of a CronJob's.
  Json job_spec = Json::object();     // More fields of a Job, or of a CronJob's Jobs.
  Json pod_spec = Json::object();     // More fields of its pods.
  Json container = Json::object();    // More fields of their container.
  Json labels = Json::object();       // More labels of its pods.
  Json annotations = Json::object();  // Of its pods.
  Json own_annotations = Json::object();
  std::set<std::string> barred{};  // Nodes on which a dump would not show its pods.
  std::string avoids{};            // A workload beside whose pods a dump would not show them.
  std::vector<Pod> pods{};         // Those in the dump.

  [[nodiscard]] bool is_scalable() const {
    return kind == "Deployment" || kind == "ReplicaSet" || kind == "StatefulSet";
  }
  [[nodiscard]] bool is_app() const { return is_scalable() || kind == "DaemonSet"; }
  [[nodiscard]] bool is_batch() const { return kind == "Job" || kind == "CronJob"; }
};

struct Sketch {
  std::vector<Node> nodes;
  bool gives_nodes = true;
  std::vector<Workload> workloads;
  std::vector<Json> budgets;
  std::vector<Json> others;
};

// Each item is as likely as its weight.
template <typename Item>
Item weighted(Dice& dice, const std::vector<std::pair<int, Item>>& items) {
  int total = 0;
  for (const auto& [weight, item] : items) total += weight;
  auto item = items.begin();
  for (auto left = dice.below(total); left >= item->first; ++item) left -= item->first;
  return item->second;
}

inline int between(Dice& dice, int low, int high) { return static_cast<int>(dice.between(low, high)); }

template <typename Item>
Item& any_of(Dice& dice, std::vector<Item>& items) {
  return items.at(dice.below(std::ssize(items)));
}

Json object(const std::string& version, const std::string& kind, const std::string& name, Json fields);
Json amounts_of(Room room);

// Of the pods of these workloads.
Json selector_of(const std::vector<std::string>& names);
// Without its pods.
Json manifest_of(const Workload& workload);
// A document on each line, between separators.
std::string text_of(const std::vector<Json>& objects);
std::string text_of(const Sketch& sketch);

// It adds to a cluster whose pods have been placed.
using Addition = std::function<void(Dice&, Sketch&, RandomCluster&)>;

// In random_cluster.cpp and random_removers.cpp.
RandomCluster write_cluster(std::uint32_t seed, const Addition& add);
RandomCluster write_cluster_with_a_remover(std::uint32_t seed, const Addition& add);

// In random_workloads.cpp.
Workload random_workload(Dice& dice, const std::string& name, const std::string& kind);
Json random_budget(Dice& dice, const std::string& name, const std::vector<std::string>& guarded, int pods);

// In random_filters.cpp.
void tighten_room(Dice& dice, Sketch& sketch);
void prioritise(Dice& dice, Sketch& sketch, Workload& workload);
void avoid_itself(Dice& dice, Workload& workload);
void spread(Dice& dice, Sketch& sketch, Workload& workload);
void add_filter(Dice& dice, Sketch& sketch, Workload& workload);
Json random_toleration(Dice& dice, const std::string& key, const std::string& effect);
// Gives the workloads the pods that a dump would show.
void place_pods(Dice& dice, Sketch& sketch);

}  // namespace clusters
