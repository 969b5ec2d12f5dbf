#include "kube/tables/caps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/made_up_nodes.hpp"
#include "kube/objects/node_needs.hpp"
#include "kube/objects/relations.hpp"
#include "kube/tables/miniature.hpp"
#include "kube/tables/room.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube {
namespace {

// How far an app can shrink, as far as placing its pods goes. Nothing if that is in doubt.
using Floor = std::optional<std::int64_t>;

bool belongs_to(const Workload& workload, size_t app) { return workload.of_app && workload.of_app->app == app; }

bool repels_any(const Cluster& cluster, const Workload& workload) {
  return std::ranges::any_of(cluster.workloads,
                             [&](const Workload& other) { return !keys_kept_apart(workload, other).empty(); });
}

bool any_matches(const std::vector<const PodTerm*>& terms, const Workload& workload) {
  return std::ranges::any_of(terms, [&](const PodTerm* term) { return matches(term->selector, workload); });
}

// With affinity, the number of one workload's pods is the number of domains that are open to another's.
bool affinity_counts_pods(const Cluster& cluster, const Workload& workload) {
  return std::ranges::any_of(cluster.workloads, [&](const Workload& follower) {
    const auto follows = [&](const PodTerm& term) {
      return &follower == &workload || matches(term.selector, workload);
    };
    return std::ranges::any_of(follower.pod.affinity, follows) &&
           (!workload.present.empty() || !follower.pod.spread.empty() || repels_any(cluster, follower));
  });
}

// Whether more made-up nodes would not give it, or a workload that it has to do with, more domains.
bool is_confined(const Cluster& cluster, const Workload& workload) {
  return std::ranges::any_of(cluster.workloads, [&](const Workload& other) {
    std::set<std::string> keys = keys_kept_apart(workload, other);
    for (const Workload* one : {&workload, &other}) {
      if (!any_matches(terms_of(one->pod), one == &workload ? other : workload)) continue;
      for (const PodTerm* term : terms_of(one->pod)) keys.insert(term->topology_key);
    }
    return std::ranges::any_of(keys, [&](const std::string& key) {
      return !other.pod.node_name.empty() || !workload.pod.node_name.empty() ||
             values_allowed(other.pod.selector, key) > 0 || values_allowed(workload.pod.selector, key) > 0;
    });
  });
}

// The app's spread counts the pods of another, or the other way round.
bool shares_a_spread(const Cluster& cluster, const Workload& workload, size_t app) {
  const auto counts = [](const Workload& spreading, const Workload& counted) {
    return std::ranges::any_of(spreading.pod.spread,
                               [&](const Spread& each) { return matches(each.term.selector, counted); });
  };
  return std::ranges::any_of(cluster.workloads, [&](const Workload& other) {
    return !belongs_to(other, app) && (counts(workload, other) || counts(other, workload));
  });
}

// While every domain can take a pod, the emptiest always passes, and this is 0.
std::int64_t pods_to_block(const Cluster& cluster, const Room& room, const Workload& workload, const Spread& spread) {
  std::map<std::string, bool> usable;
  for (size_t index = 0; index < cluster.nodes.size(); ++index) {
    const Node& node = cluster.nodes[index];
    const auto label = node.labels.find(spread.term.topology_key);
    if (label == node.labels.end()) continue;
    if (spread.honours_affinity && !workload.pod.selector.selects(node.name, node.labels)) continue;
    const auto fits = [&](const auto& request) { return request.second <= room.on(index, request.first); };
    usable[label->second] |= is_open_to(workload, node) && std::ranges::all_of(workload.pod.requests, fits);
  }
  const bool could_block = nodes_taken(cluster) > 0 || std::ssize(usable) < spread.min_domains ||
                           std::ranges::any_of(usable, [](const auto& domain) { return !domain.second; });
  return could_block ? spread.max_skew * std::ssize(usable) + 1 : 0;
}

// `is_plain`: it has no rollout, budget or present pod, whose fate would depend on how many pods are left over.
Floor floor_on_fixed_nodes(const Cluster& cluster, Room& room, size_t index, size_t app, bool is_plain) {
  const Workload& workload = cluster.workloads[index];
  // Utilisation decides which nodes an autoscaler removes, and which the scheduler and a descheduler prefer.
  if (cluster.autoscaler || is_indivisible(cluster)) return {};
  const Floor overflowing = is_plain ? Floor(room.capacity(index) + 1) : Floor();
  if (!room.is_ample_around(index) || shares_a_spread(cluster, workload, app) || workload.pod.spread.size() > 1) {
    return overflowing;
  }
  if (workload.pod.spread.empty()) return 1;
  const std::int64_t blocking = pods_to_block(cluster, room, workload, workload.pod.spread.front());
  return blocking == 0 || is_plain ? Floor(blocking) : Floor();
}

// A value that is no count is refused later, when the library is compiled.
std::optional<std::int64_t> count_set_for(const Settings& settings, const std::string& name) {
  const auto setting = settings.find(name);
  if (setting == settings.end()) return {};
  return std::clamp<std::int64_t>(parse_integer(setting->second.text).value_or(0), 0, kMostSlots);
}

// An overshoot is counted in pods, so the load must stay as it is, with room above it for one too many.
Floor floor_for_overshoot(const Cluster& cluster, size_t index, const Settings& settings) {
  const App& app = cluster.apps[index];
  const auto warms_up = [&](const Workload& workload) { return belongs_to(workload, index) && workload.pod.warm_up; };
  const bool can_overshoot =
      std::ranges::any_of(cluster.workloads, warms_up) || settings.contains("hpa_counts_status_replicas");
  if (!app.hpa || !can_overshoot) return 1;
  const std::int64_t needless = count_set_for(settings, "max_needless_replicas").value_or(0);
  const bool load_changes = count_set_for(settings, "load_changes") != 0;
  // It grows with the load, so one that is small enough at a low load may not be at a high one.
  if (load_changes && needless > 0) return {};
  return std::clamp(app.replicas, app.hpa->min_replicas, app.hpa->max_replicas) + (load_changes ? 1 : 0) + needless + 1;
}

// Decides on the cluster as it is written, so that no app's cap depends on another's.
class Floors {
 public:
  explicit Floors(Cluster cluster) : cluster_(std::move(cluster)), nodes_are_fixed_(!cluster_.nodes.empty()) {}

  Floor of(size_t app) {
    const std::vector<size_t> templates = templates_of(cluster_, app);
    std::int64_t highest = 1;
    for (const size_t index : templates) {
      const Workload& workload = cluster_.workloads[index];
      if (affinity_counts_pods(cluster_, workload)) return {};
      // A lone pod has no other to keep away from, or to follow.
      if (!workload.pod.affinity.empty() || repels_any(cluster_, workload))
        highest = std::max<std::int64_t>(highest, 2);
      if (!nodes_are_fixed_ && !is_confined(cluster_, workload)) continue;
      const auto covers = [&](const DisruptionBudget& budget) { return matches(budget.selector, workload); };
      const bool is_plain =
          templates.size() == 1 && workload.present.empty() && std::ranges::none_of(cluster_.budgets, covers);
      const Floor floor = floor_on_fixed_nodes(cluster_, room(), index, app, is_plain);
      if (!floor) return {};
      highest = std::max(highest, *floor);
    }
    return highest;
  }

 private:
  Room& room() {
    if (room_) return *room_;
    Notes unused;
    if (!nodes_are_fixed_) cluster_.nodes = make_up_nodes(cluster_, {}, unused);
    return room_.emplace(cluster_);
  }

  Cluster cluster_;
  bool nodes_are_fixed_;
  std::optional<Room> room_;
};

}  // namespace

std::vector<Cap> cap_replicas(Cluster& cluster, std::int64_t max_replicas, const Settings& settings,
                              const std::vector<std::string>& properties) {
  // These set a number of pods against a fixed one, which no smaller app can stand in for.
  const auto counts_pods = [](const std::string& name) {
    return name == "replicas_stay_available" || name == "pod_creation_rate";
  };
  if (std::ranges::any_of(properties, counts_pods)) return {};
  std::optional<Floors> floors;
  std::vector<Cap> caps;
  for (size_t app = 0; app < cluster.apps.size(); ++app) {
    const std::int64_t before = most_replicas(cluster.apps[app]);
    if (before <= max_replicas) continue;
    if (!floors) floors.emplace(cluster);
    const Floor floor = floors->of(app);
    const Floor for_overshoot = floor_for_overshoot(cluster, app, settings);
    if (!floor || !for_overshoot) continue;
    const std::int64_t last = std::min<std::int64_t>(before - 1, kMostSlots);
    for (std::int64_t size = std::max({max_replicas, *floor, *for_overshoot}); size <= last; ++size) {
      const std::optional<std::vector<std::string>> changes = shrink_app(cluster, app, size);
      if (!changes) continue;
      const Origin& origin = cluster.apps[app].origin;
      caps.push_back(
          {origin, fmt::format("{} {} from {} to {}{}", origin.kind, origin.name, before,
                               most_replicas(cluster.apps[app]), changes->empty() ? "" : " (" + join(*changes) + ")")});
      break;
    }
  }
  return caps;
}

std::string describe_caps(const std::vector<Cap>& caps, std::int64_t max_replicas) {
  std::vector<std::string> texts;
  texts.reserve(caps.size());
  for (const Cap& cap : caps) texts.push_back(cap.text);
  return printable(fmt::format("Replicas are capped (max_replicas={}): {}", max_replicas, abridged(texts)));
}

}  // namespace kr::kube
