#include "kube/objects/nodes/machine_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/nodes/node_labels.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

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

// Larger machines can be rented, but a request for more is far more often a slip of the unit: 500 for 500m.
std::int64_t most_on_a_machine(const std::string& resource) {
  constexpr std::int64_t kTebibyte = std::int64_t{1} << 40;
  constexpr std::int64_t kMostGpus = 16;
  static const Resources largest{
      {"cpu", 384'000}, {"memory", 4 * kTebibyte}, {"ephemeral-storage", 64 * kTebibyte}, {"pods", 737}};
  const auto known = largest.find(resource.starts_with("hugepages-") ? "memory" : resource);
  if (known != largest.end()) return known->second;
  // A device plugin may count anything else in any unit.
  return resource.ends_with(".com/gpu") ? kMostGpus : kLargestAmount;
}

// What the pods request, but for those that no machine could hold.
struct Load {
  Resources daemons;  // On one node.
  Resources largest_pod;
  Resources all_pods;
};

Load load_of(const Cluster& cluster, Resources daemons) {
  // Sums stop here, short of overflowing.
  constexpr std::int64_t kLargestSum = kLargestAmount * 64;
  Load load{.daemons = std::move(daemons)};
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const Resources& requests = cluster.workloads[index].pod.requests;
    if (!excess_over_any_machine(requests).empty()) continue;
    const bool is_daemon = is_daemon_set(cluster, cluster.workloads[index]);
    is_daemon ? add_to(load.daemons, requests) : raise_to(load.largest_pod, requests);
    const std::int64_t pods = most_on_one_node(cluster, index) - (is_daemon ? 1 : 0);
    for (const auto& [name, amount] : requests) {
      const std::int64_t of_all = std::min(pods, kLargestSum / std::max<std::int64_t>(amount, 1)) * amount;
      load.all_pods[name] = std::min(load.all_pods[name] + of_all, kLargestSum);
    }
  }
  return load;
}

}  // namespace

std::string machine_trait(const std::string& key) {
  if (key.ends_with(".kubernetes.io/instance-type")) return "type";
  if (!key.starts_with("karpenter.") && !key.starts_with("eks.amazonaws.com/")) return {};
  for (const std::string_view prefix : {"/instance-", "/sku-"}) {
    if (const size_t at = key.find(prefix); at != std::string::npos) return key.substr(at + prefix.size());
  }
  return {};
}

Resources made_up_size(const Cluster& cluster) {
  constexpr std::int64_t kGibibyte = std::int64_t{1} << 30;
  Resources daemons;
  for (const Node& node : cluster.nodes) raise_to(daemons, daemon_requests(cluster.daemons, node));
  const Load load = load_of(cluster, daemons);
  Resources size{{"cpu", 4000}, {"memory", 16 * kGibibyte}, {"pods", 110}};
  for (const Resources* requests : {&load.daemons, &load.all_pods}) {
    for (const auto& [name, amount] : *requests) size.emplace(name, 1);
  }
  for (auto& [name, amount] : size) {
    const std::int64_t fixed = amount_of(load.daemons, name);
    while (amount < fixed + amount_of(load.all_pods, name) || amount <= 2 * (fixed + amount_of(load.largest_pod, name)))
      amount *= 2;
    amount = std::min(amount, most_on_a_machine(name));
  }
  return size;
}

// A node that has no room for a pod holds more, of some resource, than its size less that pod's request.
size_t machines_filled(const Cluster& cluster) {
  Resources daemons;
  for (const Daemon& daemon : cluster.daemons) {
    if (daemon.pod.node_name.empty()) add_to(daemons, daemon.pod.requests);
  }
  const Load load = load_of(cluster, daemons);
  std::int64_t filled = 0;
  for (const auto& [name, largest] : load.largest_pod) {
    const std::int64_t room = most_on_a_machine(name) - amount_of(load.daemons, name);
    const std::int64_t total = load.all_pods.at(name);
    if (total > room && largest <= room) filled += (total - 1) / (room - largest + 1);
  }
  // Nor is a node filled without a pod.
  return std::clamp<std::int64_t>(amount_of(load.all_pods, "pods") - 1, 0, filled);
}

std::string excess_over_any_machine(const Resources& requests) {
  for (const auto& [name, amount] : requests) {
    const std::int64_t most = most_on_a_machine(name);
    if (amount <= most) continue;
    const std::string limit = name == "cpu"                ? std::to_string(most / 1000)
                              : name.ends_with(".com/gpu") ? std::to_string(most)
                                                           : fmt::format("{}Ti", most >> 40);
    return fmt::format("it requests more {} than any made-up node has ({}); check the unit, or give --nodes FILE", name,
                       limit);
  }
  return {};
}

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
  const auto doubt = [&](const std::string& remark) {
    std::string line = remark_on(workload.origin, remark);
    if (std::ranges::count(notes.influences, line, &Influence::remark) == 0)
      notes.influences.push_back({std::move(line), {workload.origin}, Sway::Hinders, {workload.origin}});
  };
  for (const Requirement& demand : demands_of(workload.pod.selector)) {
    if (narrows_machines(demand))
      doubt(fmt::format("how its choice of {} bounds the size of a new node is not modelled", demand.key));
  }
  for (const auto& [resource, amount] : workload.pod.requests) {
    if (amount > 0 && (resource.find('/') != std::string::npos || resource.starts_with("hugepages-")))
      doubt(fmt::format("whether a NodePool has machines with {} is not modelled, so they have enough", resource));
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
