#include "driver/slices/removals.hpp"

#include <algorithm>

#include "kube/objects/relations.hpp"

namespace kr::slices {

using core::Int;

Removals::Removals(Whole& whole, bool grows, bool is_anchored)
    : whole_(whole), cluster_(whole.cluster()), turnover_(std::make_shared<placement::Turnover>()) {
  if (!whole.is_true("removes_nodes")) return;
  const auto is_removable = [&](Int node, bool is_held) {
    return whole.is_true("is_removable", {node, static_cast<Int>(grows), static_cast<Int>(is_held)});
  };
  turnover_->grows = grows;
  may_leave_no_node_ = whole.is_true("may_leave_no_node", {static_cast<Int>(grows)});
  std::map<Int, placement::Turnover::Quorum> quorums;
  std::vector<size_t> once_struck;
  for (Int node = 0; node < std::ssize(cluster_.nodes); ++node) {
    const bool is_removable_alone = is_removable(node, false);
    const bool is_held = is_removable_alone && is_anchored && !is_removable(node, true);
    relies_on_anchors_ = relies_on_anchors_ || is_held;
    turnover_->removable.push_back(is_removable_alone && !is_held);
    turnover_->added.push_back(grows && cluster_.nodes[node].spare);
    if (turnover_->removable.back()) takeable_.push_back(node);
    if (is_held && whole.is_true("may_be_struck", {node})) once_struck.push_back(node);
    const Int size = whole.number("quorum_size", {node, static_cast<Int>(grows)});
    if (size == 0 || (cluster_.nodes[node].spare && !grows)) continue;
    placement::Turnover::Quorum& quorum = quorums[whole.number("quorum_of", {node})];
    quorum.nodes.push_back(node);
    quorum.size = size;
  }
  takeable_.insert(takeable_.end(), once_struck.begin(), once_struck.end());
  for (auto& [group, quorum] : quorums) turnover_->quorums.push_back(std::move(quorum));
}

bool Removals::has_an_anchor(const kube::Members& family) const {
  return std::ranges::any_of(family, [&](size_t workload) {
    return std::ranges::any_of(whole_.slots_of(workload),
                               [&](Int slot) { return whole_.is_true("is_anchor", {slot}); });
  });
}

bool Removals::may_lose_the_scaler(const std::vector<size_t>& waiting) const {
  if (!whole_.is_true("scaler_is_followed")) return false;
  for (size_t workload = 0; workload < cluster_.workloads.size(); ++workload) {
    if (std::ranges::count(waiting, workload) == 0 && !whole_.slots_of(workload).empty() &&
        whole_.is_true_of_pods("keeps_the_scaler_up", workload))
      return false;
  }
  return true;
}

std::vector<size_t> Removals::takeable_nodes_of(size_t workload) const {
  const std::vector<kube::PresentPod>& present = cluster_.workloads[workload].present;
  std::vector<size_t> nodes = takeable_;
  std::erase_if(nodes, [&](size_t node) {
    return !whole_.reach(workload, turnover_->grows)[node] &&
           std::ranges::count(present, cluster_.nodes[node].name, &kube::PresentPod::node_name) == 0;
  });
  return nodes;
}

Surroundings Removals::around(const kube::Members& family) const {
  Exposure exposure{.heeds_budgets = true, .may_leave_no_node = may_leave_no_node_};
  for (const size_t workload : family) {
    exposure.to_descheduler = exposure.to_descheduler || whole_.is_true_of_pods("may_be_descheduled", workload);
    const bool is_daemon = is_daemon_set(cluster_, cluster_.workloads[workload]);
    if (takeable_nodes_of(workload).empty() && !(is_daemon && turnover_->grows)) continue;
    exposure.nodes_go = true;
    if (!whole_.is_true_of_pods("is_evicted_in_drains", workload)) continue;
    exposure.to_drains = true;
    exposure.heeds_budgets = exposure.heeds_budgets && whole_.is_true_of_pods("drains_heed_budgets_of", workload);
  }
  exposure.heeds_budgets = exposure.heeds_budgets && exposure.to_drains;
  exposure.may_be_forced = exposure.to_drains && whole_.is_true("forces_pods_out");
  exposure.is_sure_to_force = exposure.to_drains && whole_.is_true("always_forces_pods_out");
  return {Shortage::Absent, exposure, turnover_};
}

// Only its pool tells one node from another here, and its start-up if that takes steps.
std::vector<Race> Removals::races_on(const std::vector<size_t>& nodes, size_t workload, Racer racer) const {
  const bool may_start = racer.has_a_pod && whole_.is_true("starts_in_steps");
  std::set<std::pair<std::optional<size_t>, bool>> kinds;
  std::vector<Race> races;
  for (const size_t node : nodes) {
    for (const bool starts : {false, may_start && cluster_.nodes[node].spare}) {
      racer.node_starts = starts;
      if (kinds.emplace(cluster_.nodes[node].pool, starts).second) races.push_back({workload, node, racer});
    }
  }
  return races;
}

std::vector<Race> Removals::races_of(const kube::Members& family) const {
  std::vector<Race> races;
  for (const size_t workload : family) {
    std::vector<size_t> nodes = takeable_nodes_of(workload);
    // A node that nothing removes can still be bound to before it is ready.
    for (const Int node : whole_.spare_nodes()) {
      if (turnover_->grows && whole_.is_true("starts_in_steps") && whole_.reach(workload, true)[node])
        nodes.push_back(node);
    }
    if (nodes.empty() || is_daemon_set(cluster_, cluster_.workloads[workload])) continue;
    const Racer racer{
        .keeps_its_node = cluster_.autoscaler && whole_.is_true_of_pods("keeps_its_node", workload),
        .has_a_budget = !cluster_.pools.empty() && whole_.is_true("has_a_budget", {static_cast<Int>(workload)})};
    std::ranges::copy(races_on(nodes, workload, racer), std::back_inserter(races));
  }
  return races;
}

std::vector<Race> Removals::idle_races() const { return races_on(takeable_, 0, {.has_a_pod = false}); }

std::vector<placement::Supply> Removals::supplies_for(size_t workload) const {
  std::vector<placement::Supply> supplies;
  for (const Int node : whole_.spare_nodes()) {
    if (whole_.is_true("is_ordered_for", {node, whole_.slots_of(workload).front()}))
      supplies.push_back({static_cast<size_t>(node), whole_.number("most_nodes_like", {node})});
  }
  return supplies;
}

}  // namespace kr::slices
