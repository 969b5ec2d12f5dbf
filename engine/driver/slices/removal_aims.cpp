#include "driver/slices/removal_aims.hpp"

#include <algorithm>
#include <span>

#include "driver/slices/census.hpp"
#include "kube/objects/relations.hpp"

namespace kr::slices {
namespace {

using steer::Cue;
using Among = std::map<std::string, std::vector<std::int64_t>>;

constexpr const char* kCordon = "drain.cordon";
constexpr const char* kDrainList = "drain.list";
constexpr const char* kDrainEvict = "drain.evict";
constexpr const char* kChoose = "autoscaler.scale_down";
constexpr const char* kTaint = "autoscaler.scale_down.taint";
constexpr const char* kRecheck = "autoscaler.scale_down.recheck";
constexpr const char* kStartDrain = "autoscaler.scale_down.delete";
constexpr const char* kEvict = "autoscaler.evict";
constexpr const char* kConsolidate = "karpenter.consolidate";
constexpr const char* kReplicaSetCreates = "replicaset.create";

// One way in which the whole cluster evicts the pods of a node.
struct Way {
  std::vector<const char*> start;
  std::string evict;
  std::int64_t node;
};

std::vector<Way> ways_to_evict(const steer::Aim& aim, const kube::Members& family, const placement::Turnover& turnover,
                               const Whole& whole) {
  const kube::Cluster& cluster = whole.cluster();
  const std::vector<std::int64_t> nodes = nodes_for(family, cluster);
  const auto cordon = std::ranges::find(aim.script, kCordon, &Cue::declared);
  const auto removable = std::ranges::find_if(nodes, [&](std::int64_t node) { return turnover.may_lack(node); });
  const bool is_struck = cordon != aim.script.end() && cordon->among.contains("Node");
  const std::int64_t struck = is_struck ? cordon->among.at("Node").front() : nodes.front();
  const std::int64_t node = removable == nodes.end() || (is_struck && turnover.adds(*removable)) ? struck : *removable;
  std::vector<Way> ways;
  if (std::ranges::count(cluster.events, kube::EventKind::Drains, &kube::ClusterEvent::kind) > 0)
    ways.push_back({{kCordon, kDrainList}, kDrainEvict, struck});
  if (cluster.autoscaler) ways.push_back({{kChoose, kTaint, kRecheck, kStartDrain}, kEvict, node});
  if (!cluster.pools.empty()) ways.push_back({{"calendar.expire"}, "karpenter.evict", node});
  if (ways.empty()) ways.push_back({});
  return ways;
}

const char* creator_of(const kube::Workload& workload, const kube::Cluster& cluster) {
  if (workload.job) return "job.create";
  const kube::App* app = app_of(cluster, workload);
  return app != nullptr && app->kind == kube::AppKind::StatefulSet ? "statefulset.create" : kReplicaSetCreates;
}

std::vector<std::int64_t> empty_nodes(const kube::Cluster& cluster) {
  placement::NodeSet is_empty(cluster.nodes.size(), true);
  for (const auto [workload, node] : starting_places(cluster)) {
    if (!is_daemon_set(cluster, cluster.workloads[workload])) is_empty[node] = false;
  }
  std::vector<std::int64_t> nodes;
  for (size_t node = 0; node < is_empty.size(); ++node) {
    if (is_empty[node] && !cluster.nodes[node].spare && !cluster.nodes[node].control_plane)
      nodes.push_back(static_cast<std::int64_t>(node));
  }
  return nodes;
}

// A slice that counts its pods has no list of them, and so does not say when its drain has to start.
bool starts_a_drain(const Cue& cue, const std::vector<Cue>& script) {
  return cue.declared == "remover.begin" || cue.declared == "remover.evict" ||
         (cue.declared == kDrainEvict && std::ranges::count(script, kDrainList, &Cue::declared) == 0);
}

// A drain can wait for any time before it evicts, and cannot be started in no time. So it starts as soon as it has a
// pod.
size_t start_of_the_drain(const std::vector<Cue>& script) {
  const auto first = std::ranges::find_if(script, [&](const Cue& cue) { return starts_a_drain(cue, script); });
  if (first == script.end()) return script.size();
  const auto last_to_come = std::find_if(std::reverse_iterator(first), script.rend(), [](const Cue& cue) {
    return cue.declared.ends_with(".start") || cue.declared.ends_with(".create") ||
           cue.declared.starts_with("kubelet.") || cue.declared.starts_with(kSchedule);
  });
  return script.rend() - last_to_come;
}

steer::Aim in_one_way(steer::Aim aim, const Way& way, const std::vector<std::int64_t>& slots) {
  const Among node{{"Node", {way.node}}};
  const std::vector<Cue> abstract = std::exchange(aim.script, {});
  const std::optional<size_t> loop_start = aim.loop_start;
  const size_t start = start_of_the_drain(abstract);
  const bool drains = start < abstract.size();
  for (size_t index = 0; index < abstract.size(); ++index) {
    if (loop_start == index) aim.loop_start = aim.script.size();
    if (index == start) {
      aim.script.push_back({steer::kRest});
      for (const char* step : way.start) aim.script.push_back({step, node});
    }
    Cue cue = abstract[index];
    if (drains && cue.declared == kCordon && way.evict == kDrainEvict) continue;
    if (drains && cue.declared == kSchedule && index < start)
      cue.among["Node"] = first_then({way.node}, cue.among["Node"]);
    if (cue.declared == "remover.deschedule") cue = {"descheduler.deschedule.evict", cue.among};
    if (cue.declared == "remover.evict") cue = {way.evict, cue.among};
    aim.script.push_back(std::move(cue));
  }
  if (loop_start == abstract.size()) aim.loop_start = aim.script.size();
  if (drains) aim.preferred.assign(slots.size(), {kSchedule, {{"Pod", slots}, *node.begin()}});
  if (drains) aim.held_back.push_back({kChoose});
  return aim;
}

}  // namespace

std::vector<steer::Aim> with_real_removals(const steer::Aim& aim, const kube::Members& family,
                                           const placement::Turnover& turnover, const Whole& whole) {
  const bool has_a_remover =
      std::ranges::any_of(aim.script, [](const Cue& cue) { return cue.declared.starts_with("remover."); });
  std::vector<steer::Aim> aims;
  if (!has_a_remover) aims.push_back(aim);
  if (!has_a_remover && start_of_the_drain(aim.script) == aim.script.size()) return aims;
  for (const Way& way : ways_to_evict(aim, family, turnover, whole)) {
    if (has_a_remover || way.evict == kDrainEvict) aims.push_back(in_one_way(aim, way, slots_of(family, whole)));
  }
  return aims;
}

std::vector<steer::Aim> with_a_real_newcomer(const steer::Aim& aim, const kube::Members& family, const Whole& whole) {
  const kube::Cluster& cluster = whole.cluster();
  if (aim.script.empty() || aim.script.front().declared != kReplicaSetCreates || aim.loop_start) return {};
  const Among pods{{"Pod", slots_of(family, whole)}};
  const Cue create{creator_of(cluster.workloads[family.front()], cluster), pods};
  const std::vector<std::int64_t> empty = empty_nodes(cluster);
  const auto after = [&](std::vector<Cue> prelude, bool has_chosen) {
    steer::Aim longer = aim;
    longer.script = std::move(prelude);
    longer.script.insert(longer.script.end(), {create, {steer::kRest}});
    for (Cue cue : std::span(aim.script).subspan(1)) {
      if (has_chosen && cue.declared == kChoose) continue;
      cue.among["Pod"] = pods.at("Pod");
      if (cue.among.contains("Node")) cue.among["Node"] = first_then(empty, cue.among["Node"]);
      longer.script.push_back(std::move(cue));
    }
    longer.held_back = {{kSchedule, pods}, {kChoose}, {kTaint}, {kConsolidate}};
    return longer;
  };
  const std::vector<kube::PresentPod>& present = cluster.workloads[family.front()].present;
  if (present.empty() || cluster.workloads[family.front()].job) return {after({}, false)};
  std::vector<steer::Aim> aims;
  for (const Way& way : ways_to_evict(aim, family, {}, whole)) {
    // Once it has chosen a node to drain, the autoscaler waits for the pods to settle.
    const bool chooses_first = way.evict == kEvict;
    if (way.start.empty() || (chooses_first && empty.empty())) continue;
    std::vector<Cue> prelude;
    if (chooses_first) prelude.push_back({kChoose, {{"Node", {empty.front()}}}});
    for (const char* step : way.start) prelude.push_back({step, {{"Node", {way.node}}}});
    prelude.push_back({way.evict, pods});
    aims.push_back(after(std::move(prelude), chooses_first));
  }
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

std::vector<steer::Aim> aims_at_a_lifted_cordon(const std::vector<size_t>& nodes, const std::vector<size_t>& guarded,
                                                const Whole& whole) {
  constexpr size_t kMostAims = 3;
  const kube::Cluster& cluster = whole.cluster();
  std::vector<steer::Aim> aims;
  for (const size_t index : nodes) {
    if (guarded.empty() || aims.size() == kMostAims) break;
    const std::vector<std::int64_t> slots = slots_of(guarded, whole);
    const auto resident = std::ranges::find_if(slots, [&](std::int64_t slot) {
      const std::optional<kube::PresentPod>& start = cluster.pods[slot].start;
      return start && start->node_name == cluster.nodes[index].name;
    });
    const Among node{{"Node", {static_cast<std::int64_t>(index)}}};
    const bool is_there = resident != slots.end();
    const Among last{{"Pod", is_there ? std::vector{*resident} : whole.slots_of(guarded.front())}};
    steer::Aim& aim = aims.emplace_back(steer::Aim{.script = {{steer::kRest},
                                                              {kCordon, node},
                                                              {kDrainList},
                                                              {steer::kRest},
                                                              {kChoose, node},
                                                              {kTaint, node},
                                                              {kDrainEvict, last},
                                                              {kRecheck, node}},
                                                   .held_back = {{kChoose}}});
    aim.preferred.assign(std::min<size_t>(cluster.pods.size(), 256), {kSchedule, node});
    if (is_there) aim.held_back.push_back({kSchedule});
  }
  return aims;
}

}  // namespace kr::slices
