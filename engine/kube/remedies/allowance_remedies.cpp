// Candidates for pods that a LimitRange or a ResourceQuota refuses.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kube/objects/pods/limit_ranges.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

using Wide = __int128;

constexpr std::int64_t kThousand = 1000;

// "cpu" for "limits.cpu".
std::string base_of(const std::string& resource) { return resource.substr(resource.rfind('.') + 1); }

yaml::Value yaml_quantity(const std::string& resource, std::int64_t amount) {
  if (base_of(resource) == "cpu")
    return amount % kThousand == 0 ? yaml_number(amount / kThousand) : yaml_text(fmt::format("{}m", amount));
  for (const auto& [unit, suffix] : {std::pair(kMebibyte << 10, "Gi"), std::pair(kMebibyte, "Mi")}) {
    if (amount > 0 && amount % unit == 0) return yaml_text(fmt::format("{}{}", amount / unit, suffix));
  }
  return yaml_number(amount);
}

// As the API server has it before admission.
Allowance allowance_of(const Spot& container) {
  const Spot resources = container["resources"];
  Allowance size{read_resources(resources["requests"].field()), read_resources(resources["limits"].field())};
  size.requests.insert(size.limits.begin(), size.limits.end());
  return size;
}

// The entries of the LimitRanges in a namespace.
class Ranges {
 public:
  explicit Ranges(const Patient& patient) {
    for (const Spot& range : patient.inventory.of_kind("LimitRange")) {
      if (range.object().origin.name_space != patient.origin().name_space) continue;
      std::ranges::move(read_limits(range.object()), std::back_inserter(limits_));
      std::ranges::move(range["spec"]["limits"].items(), std::back_inserter(spots_));
    }
  }

  [[nodiscard]] Allowance admitted(const Spot& container) const {
    Allowance size = allowance_of(container);
    apply_defaults(limits_, size);
    return size;
  }

  // Each bound is asked on its own.
  [[nodiscard]] std::vector<Spot> bounds_against(const Allowance& size, bool is_pod) const {
    std::vector<Spot> bounds;
    for (size_t index = 0; index < limits_.size(); ++index) {
      for (const auto& [key, part] :
           {std::pair("min", &Limit::least), std::pair("max", &Limit::most),
            std::pair("default", &Limit::default_limits), std::pair("maxLimitRequestRatio", &Limit::ratios)}) {
        for (const Spot& bound : spots_[index][key].members()) {
          Limit alone{limits_[index].origin, limits_[index].type, {}, {}, {}, {}};
          (alone.*part)[bound->key()] = amount_of(limits_[index].*part, bound->key());
          if (!objection_to(size, {alone}, is_pod).empty()) bounds.push_back(bound);
        }
      }
    }
    return bounds;
  }

  // The nearest size that a container may have.
  [[nodiscard]] Allowance within_bounds(Allowance size) const {
    for (const Limit& limit : limits_) {
      if (limit.type != "Container") continue;
      for (const auto& [name, least] : limit.least) size.requests[name] = std::max(size.requests[name], least);
      for (const auto& [name, most] : limit.most) {
        size.requests[name] = std::min(size.requests[name], most);
        size.limits[name] = std::min(size.limits[name], most);
      }
      for (const auto& [name, ratio] : limit.ratios) {
        const std::int64_t request = amount_of(size.requests, name);
        if (request == 0) continue;
        const auto highest = static_cast<std::int64_t>(std::min<Wide>(Wide{request} * ratio / kThousand, INT64_MAX));
        size.limits[name] = size.limits.contains(name) ? std::min(size.limits[name], highest) : request;
      }
    }
    for (auto& [name, ceiling] : size.limits) ceiling = std::max(ceiling, amount_of(size.requests, name));
    return size;
  }

 private:
  std::vector<Limit> limits_;
  std::vector<Spot> spots_;  // Of each of them.
};

void set_what_differs(const Spot& list, const Resources& from, const Resources& to, Patch& patch) {
  for (const auto& [name, amount] : to) {
    if (amount != amount_of(from, name)) patch.push_back(setting(list[name], yaml_quantity(name, amount)));
  }
}

size_t index_of(const Workload* workload, const Cluster& cluster) { return workload - cluster.workloads.data(); }

std::int64_t pods_at_most(const Cluster& cluster, size_t index) {
  const Workload& workload = cluster.workloads[index];
  if (!is_daemon_set(cluster, workload)) return lasting_pods(cluster, index);
  const auto nodes = std::ranges::count_if(cluster.nodes, [&](const Node& node) { return can_reach(workload, node); });
  return nodes + lasting_pods(cluster, index) - 1;
}

// By all its workloads, each with its dearest template and one pod of surge.
std::int64_t amount_needed(const Quota& quota, const Cluster& cluster) {
  std::map<Identity, Wide> by_owner;
  for (const auto& [index, cost] : quota.costs) {
    const App* app = app_of(cluster, cluster.workloads[index]);
    Wide& most = by_owner[identity_of(app == nullptr ? cluster.workloads[index].origin : app->origin)];
    most = std::max(most, Wide{cost} * pods_at_most(cluster, index));
  }
  Wide total = 0;
  for (const auto& [owner, amount] : by_owner) total += amount;
  return static_cast<std::int64_t>(std::min<Wide>(total, kLargestAmount));
}

std::vector<Spot> entries_for(const Quota& quota, const Inventory& inventory) {
  std::vector<Spot> entries;
  for (const Spot& version : inventory.versions(quota.origin)) {
    if (const Spot entry = version["spec"]["hard"][quota.resource]) entries.push_back(entry);
  }
  return entries;
}

// A modest amount for each container that states none, or less if the quota has no room for that.
std::int64_t share_of(const Quota& quota, const Cluster& cluster) {
  const bool is_cpu = base_of(quota.resource) == "cpu";
  const std::int64_t usual = is_cpu ? 100 : 128 * kMebibyte;
  const std::int64_t grain = is_cpu ? 1 : kMebibyte;
  std::int64_t containers = 0;
  for (const size_t index : quota.unstated)
    containers += pods_at_most(cluster, index) * std::ssize(cluster.workloads[index].pod.images);
  const std::int64_t share = (quota.hard - amount_needed(quota, cluster)) / std::max<std::int64_t>(containers, 1);
  return std::clamp(share - share % grain, grain, usual);
}

}  // namespace

Candidates fit_limit_ranges(const Patient& patient) {
  const Ranges ranges(patient);
  Candidate fit{"give each container a size that the LimitRange allows", {}};
  for (const Spot& container : containers_in(patient.pod_spec)) {
    const Allowance size = ranges.admitted(container);
    const Allowance allowed = ranges.within_bounds(size);
    std::ranges::move(ranges.bounds_against(size, false), std::back_inserter(fit.because));
    set_what_differs(container["resources"]["requests"], size.requests, allowed.requests, fit.patch);
    set_what_differs(container["resources"]["limits"], size.limits, allowed.limits, fit.patch);
  }
  for (const Workload* workload : patient.workloads()) {
    std::ranges::move(ranges.bounds_against({workload->pod.requests, workload->pod.limits}, true),
                      std::back_inserter(fit.because));
  }
  Candidate lift{"drop the bounds that refuse the pod", {}, fit.because};
  for (const Spot& bound : fit.because) lift.patch.push_back(removal(bound));
  return {fit, lift};
}

Candidates state_amounts(const Patient& patient) {
  const Cluster& cluster = patient.inventory.cluster();
  Candidate candidate{"have each container say how much it takes, as the quota demands", {}};
  Resources shares;
  std::set<std::pair<std::string, std::string>> demanded;
  for (const Quota& quota : cluster.quotas) {
    const auto is_silent = [&](const Workload* own) { return quota.unstated.contains(index_of(own, cluster)); };
    if (std::ranges::none_of(patient.workloads(), is_silent)) continue;
    std::ranges::move(entries_for(quota, patient.inventory), std::back_inserter(candidate.because));
    const std::string name = base_of(quota.resource);
    const std::int64_t share = share_of(quota, cluster);
    shares[name] = shares.contains(name) ? std::min(shares[name], share) : share;
    demanded.emplace(quota.resource.starts_with("limits.") ? "limits" : "requests", name);
  }
  const Ranges ranges(patient);
  for (const Spot& container : containers_in(patient.pod_spec)) {
    const Allowance size = ranges.admitted(container);
    for (const auto& [list, name] : demanded) {
      if ((list == "limits" ? size.limits : size.requests).contains(name)) continue;
      const std::int64_t amount = std::max(shares[name], amount_of(size.requests, name));
      candidate.patch.push_back(setting(container["resources"][list][name], yaml_quantity(name, amount)));
    }
  }
  return {candidate};
}

Candidates raise_quotas(const Patient& patient) {
  const Cluster& cluster = patient.inventory.cluster();
  Candidate candidate{
      patient.rolls_out() ? "make room for every pod, and for a rollout's surge" : "make room for every pod", {}};
  for (const Quota& quota : cluster.quotas) {
    const auto is_charged = [&](const Workload* own) { return quota.costs.contains(index_of(own, cluster)); };
    if (std::ranges::none_of(patient.workloads(), is_charged)) continue;
    const auto written = [&](const Spot& entry) {
      return read_quantity(entry.field(), base_of(quota.resource) == "cpu" ? 3 : 0);
    };
    const std::vector<Spot> entries = entries_for(quota, patient.inventory);
    const auto own =
        std::ranges::find_if(entries, [&](const Spot& each) { return each.object().origin == quota.origin; });
    const std::int64_t shortfall = amount_needed(quota, cluster) - quota.hard;
    if (own == entries.end() || shortfall <= 0) continue;
    // In a dump, `hard` is less what pods outside the input use.
    const std::int64_t needed = std::min(written(*own), kLargestAmount) + shortfall;
    for (const Spot& entry : entries) {
      if (written(entry) < needed) candidate.patch.push_back(setting(entry, yaml_quantity(quota.resource, needed)));
    }
  }
  return {candidate};
}

}  // namespace kr::kube::usual
