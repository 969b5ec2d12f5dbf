#include "kube/objects/machine_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"

namespace kr::kube {
namespace {

// What a label says of the kind of machine: "cpu" for karpenter.k8s.aws/instance-cpu. Empty for any other label.
std::string machine_trait(const std::string& key) {
  if (key.ends_with(".kubernetes.io/instance-type")) return "type";
  if (!key.starts_with("karpenter.") && !key.starts_with("eks.amazonaws.com/")) return {};
  for (const std::string_view prefix : {"/instance-", "/sku-"}) {
    if (const size_t at = key.find(prefix); at != std::string::npos) return key.substr(at + prefix.size());
  }
  return {};
}

bool narrows_machines(const Requirement& requirement) {
  const std::string trait = machine_trait(requirement.key);
  const bool is_only_a_floor = requirement.relation == Requirement::Operator::Gt &&
                               (trait == "cpu" || trait == "memory" || trait == "generation" || trait == "version");
  return !trait.empty() && !is_only_a_floor && requirement.relation != Requirement::Operator::Exists;
}

std::optional<std::int64_t> greatest_allowed(Term limits, const std::string& trait) {
  std::erase_if(limits, [&](const Requirement& limit) { return machine_trait(limit.key) != trait; });
  std::optional<std::int64_t> greatest;
  for (const Requirement& limit : limits) {
    const bool is_bound = limit.relation == Requirement::Operator::Lt;
    if (!is_bound && limit.relation != Requirement::Operator::In) continue;
    for (const std::string& value : limit.values) {
      const std::int64_t number = std::max<std::int64_t>(parse_integer(value).value_or(0), 0) - (is_bound ? 1 : 0);
      const auto accepts = [&](const Requirement& each) {
        return (is_bound && each.relation == Requirement::Operator::NotIn) || each.accepts(std::to_string(number));
      };
      if (std::ranges::all_of(limits, accepts)) greatest = std::max(greatest.value_or(0), number);
    }
  }
  return greatest;
}

bool has_room_for(const Resources& requests, const Resources& used, const Resources& size) {
  return std::ranges::all_of(requests, [&](const auto& request) {
    return request.second + amount_of(used, request.first) <= amount_of(size, request.first);
  });
}

}  // namespace

Resources stated_size(const Term& requirements) {
  constexpr std::int64_t kMebibyte = std::int64_t{1} << 20;
  Resources size;
  for (const auto& [resource, unit] : Resources{{"cpu", 1000}, {"memory", kMebibyte}}) {
    if (const std::optional<std::int64_t> most = greatest_allowed(requirements, resource))
      size[resource] = std::min(*most, kLargestAmount / unit) * unit;
  }
  return size;
}

bool hides_a_size(const Requirement& requirement) {
  return narrows_machines(requirement) && stated_size({requirement}).empty();
}

void report_unknown_sizes(const Workload& workload, Notes& notes) {
  const auto ignore = [&](const std::string& remark) {
    std::string line = remark_on(workload.origin, remark);
    if (std::ranges::count(notes.ignored, line) == 0) notes.ignored.push_back(std::move(line));
  };
  Term demands = workload.pod.selector.always;
  for (const Term& term : workload.pod.selector.alternatives) demands.insert(demands.end(), term.begin(), term.end());
  for (const Requirement& demand : demands) {
    if (narrows_machines(demand))
      ignore(fmt::format("how its choice of {} bounds the size of a new node is not modelled", demand.key));
  }
  for (const auto& [resource, amount] : workload.pod.requests) {
    if (amount > 0 && (resource.find('/') != std::string::npos || resource.starts_with("hugepages-")))
      ignore(fmt::format("whether a NodePool has machines with {} is not modelled, so they have enough", resource));
  }
}

size_t machines_to_hold(const Cluster& cluster, const Resources& size) {
  Resources daemons;
  for (const Daemon& daemon : cluster.daemons) add_to(daemons, daemon.pod.requests);
  std::vector<Resources> pods;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const Workload& workload = cluster.workloads[index];
    if (workload.of_app && templates_of(cluster, workload.of_app->app).back() != index) continue;
    if (is_daemon_set(cluster, workload)) {
      add_to(daemons, workload.pod.requests);
    } else {
      pods.insert(pods.end(), std::min<size_t>(lasting_pods(cluster, index), kMostSlots), workload.pod.requests);
    }
  }
  std::vector<Resources> machines;
  for (const Resources& pod : pods) {
    if (machines.size() == kMostSlots || !has_room_for(pod, daemons, size)) continue;
    const auto roomy =
        std::ranges::find_if(machines, [&](const Resources& used) { return has_room_for(pod, used, size); });
    add_to(roomy == machines.end() ? machines.emplace_back(daemons) : *roomy, pod);
  }
  return machines.size();
}

}  // namespace kr::kube
