#include "kube/tables/replica_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

using Counts = std::map<std::int64_t, std::int64_t>;  // What each count of replicas becomes.

Counts lowered_counts(const App& app, std::int64_t most) {
  Counts counts{{app.replicas, 0}};
  for (const Change& change : app.changes) counts.emplace(change.replicas.value_or(app.replicas), 0);
  if (app.hpa) counts.insert({{app.hpa->min_replicas, 0}, {app.hpa->max_replicas, 0}});
  for (auto& [before, after] : counts) {
    after = std::min(before, most);
    most = std::max(most, after + 1);
  }
  return counts;
}

// Of the pods that may be down: none, some or all of them, as before.
std::int64_t lowered_share(std::int64_t share, std::int64_t before, std::int64_t after) {
  return std::min(share, share < before ? std::max<std::int64_t>(after - 1, 1) : after);
}

// A budget is at its tightest with the fewest replicas.
void keep_slack(DisruptionBudget& budget, std::int64_t before, std::int64_t after) {
  if (before == after) return;
  if (budget.max_unavailable)
    budget.max_unavailable = Amount{lowered_share(rounded_up(*budget.max_unavailable, before), before, after)};
  if (!budget.min_available) return;
  const std::int64_t required = rounded_up(*budget.min_available, before);
  budget.min_available = Amount{std::max(required - before + after, std::min({required, after - 1, std::int64_t{1}}))};
}

// The pods that are not Ready are the ones that a verdict is likely to turn on.
void drop_surplus_pods(Workload& workload, const App& app, std::int64_t dropped) {
  const auto is_surplus = [&](const PresentPod& pod) {
    if (app.kind == AppKind::StatefulSet) return pod.ordinal >= app.replicas && pod.ordinal < app.replicas + dropped;
    return pod.ready && !pod.terminating && pod.deleted_by.empty() && dropped-- > 0;
  };
  std::ranges::reverse(workload.present);
  std::erase_if(workload.present, is_surplus);
  std::ranges::reverse(workload.present);
}

void lower_template(Workload& workload, Template& rollout, const App& app, const Counts& counts, std::int64_t started) {
  const auto [before, after] = *counts.rbegin();
  const std::int64_t surge = surge_of(rollout, before);
  const std::int64_t unavailable = unavailable_of(rollout, before);
  rollout.max_surge = {std::min(surge, after)};
  rollout.max_unavailable = {lowered_share(unavailable, before, after)};
  rollout.partition = std::min(rollout.partition, rollout.partition < before ? after - 1 : after);
  const std::int64_t own = app.kind == AppKind::Deployment ? rollout.starting_replicas : started;
  const std::int64_t kept = started == 0 ? own : (own * app.replicas + started - 1) / started;
  if (app.kind == AppKind::Deployment) rollout.starting_replicas = kept;
  drop_surplus_pods(workload, app, own - kept);
}

}  // namespace

std::optional<std::string> limit_replicas(Cluster& cluster, size_t app, std::int64_t most) {
  App& limited = cluster.apps[app];
  const Counts counts = lowered_counts(limited, most);
  const auto [before, after] = *counts.rbegin();
  if (before == after) return {};

  const std::int64_t started = std::exchange(limited.replicas, counts.at(limited.replicas));
  for (Change& change : limited.changes) {
    if (change.replicas) change.replicas = counts.at(*change.replicas);
  }
  if (std::optional<Hpa>& hpa = limited.hpa) {
    hpa->min_replicas = counts.at(hpa->min_replicas);
    hpa->max_replicas = counts.at(hpa->max_replicas);
  }
  const std::vector<size_t> templates = templates_of(cluster, app);
  for (const size_t index : templates) {
    Workload& workload = cluster.workloads[index];
    if (workload.of_app) lower_template(workload, *workload.of_app, limited, counts, started);
  }
  const auto [fewest_before, fewest_after] = *counts.upper_bound(0);
  for (DisruptionBudget& budget : cluster.budgets) {
    if (std::ranges::any_of(templates,
                            [&](size_t index) { return matches(budget.selector, cluster.workloads[index]); }))
      keep_slack(budget, fewest_before, fewest_after);
  }
  return printable(fmt::format("{} {} from {} to {}", limited.origin.kind, limited.origin.name, before, after));
}

}  // namespace kr::kube
