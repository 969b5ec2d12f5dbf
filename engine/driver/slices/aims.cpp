#include "driver/slices/aims.hpp"

#include <algorithm>
#include <set>

#include "kube/objects/relations.hpp"

namespace kr::slices {
namespace {

using Values = std::vector<std::int64_t>;
using steer::Aim;
using steer::Cue;

Values values_of(const std::vector<size_t>& indices) { return {indices.begin(), indices.end()}; }

// The slot of the whole with the same pod from a dump, or else at the same place among its workload's.
Values like_slots(size_t slot, const Slice& slice, const Whole& whole) {
  const std::vector<kube::PodSlot>& slots = slice.excerpt.cluster.pods;
  const kube::PodSlot& own = slots[slot];
  const Values& candidates = whole.slots_of(slice.excerpt.workloads[own.workload]);
  const auto namesake =
      std::ranges::find_if(candidates, [&](std::int64_t each) { return whole.cluster().pods[each].name == own.name; });
  const size_t place = slot - (std::ranges::find(slots, own.workload, &kube::PodSlot::workload) - slots.begin());
  if (namesake == candidates.end() && place >= candidates.size()) return candidates;
  return first_then({namesake != candidates.end() ? *namesake : candidates[place]}, candidates);
}

// A slice that has no nodes leaves it open where its pods go, and which are deleted. They are of most use on the node
// that is drained.
void gather_on(std::int64_t node, const kube::Cluster& cluster, Aim& aim) {
  constexpr const char* kDelete = "replicaset.delete";
  const Values& slots = aim.focus["Pod"];
  aim.preferred.assign(slots.size(), {kSchedule, {{"Pod", slots}, {"Node", {node}}}});
  Values there;
  Values elsewhere;
  for (const std::int64_t slot : slots) {
    const std::optional<kube::PresentPod>& start = cluster.pods[slot].start;
    (start && start->node_name == cluster.nodes[node].name ? there : elsewhere).push_back(slot);
  }
  if (there.empty()) return;
  for (Cue& cue : aim.script) {
    if (cue.declared == kDelete) cue.among["Pod"] = first_then(elsewhere, there);
  }
  aim.held_back.push_back({kDelete, {{"Pod", there}}});
}

}  // namespace

Values first_then(Values first, const Values& rest) {
  const std::set<std::int64_t> taken(first.begin(), first.end());
  std::ranges::copy_if(rest, std::back_inserter(first), [&](std::int64_t value) { return !taken.contains(value); });
  return first;
}

Values slots_of(const std::vector<size_t>& workloads, const Whole& whole) {
  Values slots;
  for (const size_t workload : workloads) std::ranges::copy(whole.slots_of(workload), std::back_inserter(slots));
  return slots;
}

Values nodes_for(const kube::Members& family, const kube::Cluster& cluster) {
  const auto rank = [&](std::int64_t node) {
    int best = 2;
    for (const size_t index : family) {
      const kube::Workload& workload = cluster.workloads[index];
      if (std::ranges::count(workload.present, cluster.nodes[node].name, &kube::PresentPod::node_name) > 0) return 0;
      if (is_open_to(workload, cluster.nodes[node])) best = 1;
    }
    return best;
  };
  std::multimap<int, std::int64_t> ranked;
  for (std::int64_t node = 0; node < std::ssize(cluster.nodes); ++node) ranked.emplace(rank(node), node);
  Values nodes;
  for (const auto& [place, node] : ranked) nodes.push_back(node);
  return nodes;
}

std::map<std::string, Values> focus_on(const kube::Members& family, const Whole& whole) {
  const kube::Excerpt excerpt = kube::excerpt_of(whole.cluster(), family);
  return {{"Pod", slots_of(family, whole)},
          {"Workload", values_of(family)},
          {"App", values_of(excerpt.apps)},
          {"Budget", values_of(excerpt.budgets)},
          {"CronJob", values_of(excerpt.cron_jobs)}};
}

Aim aim_at(const Suspicion& suspicion, const Slice& slice, const kube::Members& family, const Whole& whole) {
  Aim aim{.property = suspicion.property, .focus = focus_on(family, whole), .loop_start = suspicion.loop_start};
  if (suspicion.blamed) aim.blamed = objects_of(slice.excerpt.cluster)[*suspicion.blamed];
  const Values nodes = nodes_for(family, whole.cluster());
  for (const Suspicion::Move& move : suspicion.moves) {
    Cue& cue = aim.script.emplace_back(Cue{move.declared, aim.focus, move.binding});
    if (!move.pods.empty()) cue.among["Pod"] = like_slots(move.pods.front(), slice, whole);
    if (move.nodes.empty()) continue;
    const size_t node = move.nodes.front();
    cue.among["Node"] = node < slice.nodes.size() ? first_then(values_of({slice.nodes[node]}), nodes) : nodes;
  }
  if (slice.nodes.empty()) gather_on(nodes.front(), whole.cluster(), aim);
  return aim;
}

Aim with_changes_first(Aim aim) {
  std::stable_partition(aim.script.begin(), aim.script.end(),
                        [](const Cue& cue) { return cue.declared.starts_with("user."); });
  aim.loop_start.reset();
  return aim;
}

Aim aim_at(const placement::Placement& placement, size_t workload, const Whole& whole) {
  const kube::Cluster& cluster = whole.cluster();
  std::set<size_t> involved{workload};
  for (const placement::Placement::Pods& pods : placement.pods)
    involved.insert(pods.workloads.begin(), pods.workloads.end());
  for (const size_t index : std::set(involved)) {
    if (const std::optional<kube::Template>& of_app = cluster.workloads[index].of_app)
      std::ranges::copy(templates_of(cluster, of_app->app), std::inserter(involved, involved.end()));
  }
  Aim aim{.focus = focus_on({involved.begin(), involved.end()}, whole),
          .held_back = {{kSchedule, {{"Pod", whole.slots_of(workload)}}}}};
  // Pods that the placement does without could take the room that it needs.
  Cue intrusion{kSchedule, {{"Pod", {}}, {"Node", {}}}};
  for (size_t other = 0; other < cluster.workloads.size(); ++other) {
    if (!involved.contains(other) && !is_daemon_set(cluster, cluster.workloads[other]))
      std::ranges::copy(whole.slots_of(other), std::back_inserter(intrusion.among["Pod"]));
  }
  for (const auto& [workloads, node, count] : placement.pods) {
    intrusion.among["Node"].push_back(static_cast<std::int64_t>(node));
    const Cue cue{kSchedule, {{"Pod", slots_of(workloads, whole)}, {"Node", values_of({node})}}};
    aim.preferred.insert(aim.preferred.end(), count, cue);
  }
  if (!intrusion.among["Pod"].empty() && !placement.pods.empty()) aim.held_back.push_back(std::move(intrusion));
  Values closed = values_of(placement.closed);
  std::erase_if(closed, [&](std::int64_t node) { return cluster.nodes[node].lost; });
  std::set<size_t> struck_zones;
  for (const std::int64_t node : closed) {
    // Its pod has to be on the node before that closes, or it would have found a place in time.
    aim.preferred.push_back({kSchedule, {{"Pod", whole.slots_of(workload)}, {"Node", {node}}}});
    aim.preferred.push_back({"drain.cordon", {{"Node", {node}}}});
    for (const char* fault : {"fault.lose", "fault.cut_off"}) aim.script.push_back({fault, {{"Node", {node}}}});
    if (const std::optional<size_t> zone = cluster.nodes[node].zone; zone && struck_zones.insert(*zone).second)
      aim.script.push_back({"fault.lose_zone", {{"Zone", values_of({*zone})}}});
  }
  return aim;
}

}  // namespace kr::slices
