#include "kube/objects/doubts/dependents.hpp"

#include <algorithm>

#include "kube/objects/guards/object_quotas.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/storage/claims.hpp"

namespace kr::kube {
namespace {

// What it takes for the pods to fill it: only to stay, to grow, or to multiply. Nothing if no cluster has enough.
std::optional<Sway> sway_that_fills(const Quota& quota, const std::vector<std::int64_t>& slots) {
  Wide use = 0;
  Wide dearest = 0;
  for (const auto& [workload, cost] : quota.costs) {
    use += Wide{cost} * slots[workload];
    dearest = std::max<Wide>(dearest, cost);
  }
  if (use > quota.hard) return Sway::Hinders;
  if (!quota.resource.ends_with("pods")) return Sway::Places;
  return dearest * kMostPods > quota.hard ? std::optional(Sway::Rewrites) : std::nullopt;
}

}  // namespace

Dependents::Dependents(const Cluster& cluster) {
  for (const Webhook& webhook : cluster.webhooks) {
    std::vector<Origin> servers;
    std::vector<Origin> covered;
    for (const Workload& workload : cluster.workloads) {
      if (is_behind(webhook.backend, workload)) servers.push_back(workload.origin);
      if (matches(webhook.covers, workload)) covered.push_back(workload.origin);
    }
    tie(servers, std::move(covered));
  }
  std::map<size_t, std::vector<Origin>> rivals;
  for (const Workload& workload : cluster.workloads) {
    if (const std::optional<Origin>& need = workload.pod.conduct.need) tie({*need}, {workload.origin});
    for (const size_t claim : all_claims_of(workload)) {
      if (cluster.claims[claim].is_followed()) rivals[claim].push_back(workload.origin);
    }
  }
  for (const auto& [claim, users] : rivals) tie(users, users);
  std::vector<std::int64_t> slots(cluster.workloads.size());
  for (const PodSlot& slot : cluster.pods) ++slots[slot.workload];
  for (const Quota& quota : cluster.quotas) {
    std::vector<Origin> users;
    users.reserve(quota.costs.size());
    for (const auto& [workload, cost] : quota.costs) users.push_back(cluster.workloads[workload].origin);
    if (const std::optional<Sway> sway = sway_that_fills(quota, slots)) tie(users, users, *sway);
  }
}

void Dependents::tie(const std::vector<Origin>& providers, std::vector<Origin> dependents, Sway least_sway) {
  for (const Origin& provider : providers) ties_by_provider_.emplace(identity_of(provider), ties_.size());
  ties_.push_back({std::move(dependents), least_sway});
}

std::vector<Origin> Dependents::added_to(std::vector<Origin> workloads, Sway sway) const {
  if (ties_.empty()) return workloads;
  std::set<Identity> known;
  for (const Origin& workload : workloads) known.insert(identity_of(workload));
  std::set<size_t> followed;
  for (size_t at = 0; at < workloads.size(); ++at) {
    const auto [first, last] = ties_by_provider_.equal_range(identity_of(workloads[at]));
    for (auto entry = first; entry != last; ++entry) {
      const Tie& each = ties_[entry->second];
      if (sway < each.least_sway || !followed.insert(entry->second).second) continue;
      std::ranges::copy_if(each.dependents, std::back_inserter(workloads),
                           [&](const Origin& dependent) { return known.insert(identity_of(dependent)).second; });
    }
  }
  return workloads;
}

}  // namespace kr::kube
