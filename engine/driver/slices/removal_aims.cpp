#include "driver/slices/removal_aims.hpp"

#include <algorithm>

namespace kr::slices {
namespace {

using steer::Cue;
using Among = std::map<std::string, std::vector<std::int64_t>>;

constexpr const char* kChoose = "autoscaler.scale_down";
constexpr const char* kStartDrain = "autoscaler.scale_down.delete";
constexpr const char* kEvict = "autoscaler.evict";

// One way in which the whole cluster evicts the pods of a node.
struct Way {
  std::vector<const char*> start;
  const char* evict;
  std::int64_t node;
};

std::vector<Way> ways_to_evict(const steer::Aim& aim, const kube::Members& family, const placement::Turnover& turnover,
                               const Whole& whole) {
  const kube::Cluster& cluster = whole.cluster();
  const std::vector<std::int64_t> nodes = nodes_for(family, cluster);
  const auto cordon = std::ranges::find(aim.script, "drain.cordon", &Cue::declared);
  const auto removable = std::ranges::find_if(nodes, [&](std::int64_t node) { return turnover.may_lack(node); });
  const bool is_struck = cordon != aim.script.end() && cordon->among.contains("Node");
  const std::int64_t struck = is_struck ? cordon->among.at("Node").front() : nodes.front();
  const std::int64_t node = removable == nodes.end() || (is_struck && turnover.adds(*removable)) ? struck : *removable;
  std::vector<Way> ways;
  if (std::ranges::count(cluster.events, kube::EventKind::Drains, &kube::ClusterEvent::kind) > 0)
    ways.push_back({{"drain.cordon", "drain.list"}, "drain.evict", struck});
  if (cluster.autoscaler)
    ways.push_back(
        {{kChoose, "autoscaler.scale_down.taint", "autoscaler.scale_down.recheck", kStartDrain}, kEvict, node});
  if (!cluster.pools.empty()) ways.push_back({{"calendar.expire"}, "karpenter.evict", node});
  if (ways.empty()) ways.push_back({});
  return ways;
}

steer::Aim in_one_way(steer::Aim aim, const Way& way, const std::vector<std::int64_t>& slots) {
  const Among node{{"Node", {way.node}}};
  const std::vector<Cue> abstract = std::exchange(aim.script, {});
  const std::optional<size_t> loop_start = aim.loop_start;
  bool has_begun = false;
  for (size_t index = 0; index < abstract.size(); ++index) {
    if (loop_start == index) aim.loop_start = aim.script.size();
    Cue cue = abstract[index];
    const bool evicts = cue.declared == "remover.evict";
    if ((evicts || cue.declared == "remover.begin") && !std::exchange(has_begun, true)) {
      aim.script.push_back({steer::kRest});
      for (const char* step : way.start) aim.script.push_back({step, node});
    }
    if (cue.declared == kSchedule && !has_begun) continue;
    if (cue.declared == "remover.deschedule") cue = {"descheduler.deschedule.evict", cue.among};
    aim.script.push_back(evicts ? Cue{way.evict, cue.among} : cue);
  }
  if (loop_start == abstract.size()) aim.loop_start = aim.script.size();
  if (has_begun) aim.preferred.assign(slots.size(), {kSchedule, {{"Pod", slots}, *node.begin()}});
  if (has_begun) aim.held_back.push_back({kChoose});
  return aim;
}

}  // namespace

std::vector<steer::Aim> with_real_removals(const steer::Aim& aim, const kube::Members& family,
                                           const placement::Turnover& turnover, const Whole& whole) {
  if (std::ranges::none_of(aim.script, [](const Cue& cue) { return cue.declared.starts_with("remover."); }))
    return {aim};
  std::vector<steer::Aim> aims;
  for (const Way& way : ways_to_evict(aim, family, turnover, whole))
    aims.push_back(in_one_way(aim, way, slots_of(family, whole)));
  return aims;
}

steer::Aim with_an_eviction_in_vain(steer::Aim aim, const kube::Members& refused, const kube::Members& evicted,
                                    const Whole& whole) {
  const auto drain = std::ranges::find(aim.script, kStartDrain, &Cue::declared);
  aim.blamed = whole.cluster().workloads[evicted.front()].origin;
  aim.loop_start.reset();
  if (drain == aim.script.end()) return aim;
  const Among node = drain->among;
  const Among victims{{"Pod", slots_of(evicted, whole)}};
  const Cue onto_the_node{kSchedule, {*victims.begin(), *node.begin()}};
  if (refused != evicted) {
    aim.script.insert(std::next(drain), {kEvict, victims});
    aim.preferred.push_back(onto_the_node);
    std::set<size_t> both(refused.begin(), refused.end());
    both.insert(evicted.begin(), evicted.end());
    aim.focus = focus_on({both.begin(), both.end()}, whole);
  }
  aim.held_back.push_back({kEvict});
  aim.script.push_back({"autoscaler.abandon_eviction", node});
  return aim;
}

}  // namespace kr::slices
