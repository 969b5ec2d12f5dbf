#include "kube/objects/scalers/pool_capacity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/nodes/node_labels.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/scalers/policy_doubts.hpp"
#include "kube/objects/slots.hpp"

namespace kr::kube {
namespace {

constexpr std::int64_t kCore = 1000;
constexpr std::int64_t kMi = std::int64_t{1} << 20;
constexpr std::int64_t kGi = std::int64_t{1} << 30;

std::int64_t least_allowed(Term demands, const std::string& resource) {
  constexpr std::int64_t kMostUnits = std::int64_t{1} << 28;
  std::erase_if(demands, [&](const Requirement& demand) {
    return !demand.key.ends_with("/instance-" + resource) && !demand.key.ends_with("/sku-" + resource);
  });
  std::set<std::int64_t> candidates{1};
  for (const Requirement& demand : demands) {
    for (const std::string& value : demand.values) {
      const std::int64_t number = std::clamp<std::int64_t>(parse_integer(value).value_or(1), 1, kMostUnits);
      candidates.insert({number, number + 1});
    }
  }
  const auto least = std::ranges::find_if(candidates, [&](std::int64_t number) {
    return std::ranges::all_of(demands,
                               [&](const Requirement& demand) { return demand.accepts(std::to_string(number)); });
  });
  return least == candidates.end() ? 1 : *least;
}

std::int64_t power_of_two_from(std::int64_t number) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(number)));
}

// Machines come in powers of two, from 2 CPUs, with 2Gi to 8Gi for each. The system keeps some of both.
Resources ordinary_machine(Resources requests, const NodePool& pool) {
  const std::int64_t gibibytes = power_of_two_from(amount_of(requests, "memory") / kGi + 1);
  const std::int64_t cores =
      std::max({power_of_two_from(amount_of(requests, "cpu") / kCore + 1), gibibytes / 8, std::int64_t{2}});
  for (auto& [resource, amount] : requests) amount = amount == 0 ? 0 : power_of_two_from(amount);
  requests["cpu"] = cores * kCore;
  requests["memory"] = std::max(gibibytes, std::min(2 * cores, kLargestAmount / kGi)) * kGi;
  raise_to(requests, least_size(pool));
  return requests;
}

// Sums stop where no limit can be, short of overflowing.
void add_copies(Resources& total, const Resources& each, std::int64_t copies) {
  for (const auto& [resource, amount] : each) {
    const std::int64_t most = kLargestAmount / std::max<std::int64_t>(amount, 1) + 1;
    total[resource] = std::min(total[resource] + std::min(copies, most) * amount, kLargestAmount);
  }
}

// With a machine for each pod, or with one in each slot that holds them all, whichever takes less.
Resources capacity_needed(const NodePool& pool, const Cluster& users, size_t slots, std::int64_t nodes_out_of_use) {
  Resources daemons;
  for (const Daemon& daemon : users.daemons) add_copies(daemons, daemon.pod.requests, 1);
  for (const Workload& workload : users.workloads) {
    if (is_daemon_set(users, workload)) add_copies(daemons, workload.pod.requests, 1);
  }
  Resources all_requests = daemons;
  Resources apart;
  Resources largest;
  for (size_t index = 0; index < users.workloads.size(); ++index) {
    const Workload& workload = users.workloads[index];
    if (is_daemon_set(users, workload)) continue;
    Resources requests = daemons;
    add_copies(requests, workload.pod.requests, 1);
    add_copies(apart, ordinary_machine(requests, pool), lasting_pods(users, index));
    raise_to(largest, ordinary_machine(requests, pool));
    add_copies(all_requests, workload.pod.requests, lasting_pods(users, index));
  }
  add_copies(apart, largest, nodes_out_of_use);
  Resources together;
  add_copies(together, ordinary_machine(all_requests, pool), static_cast<std::int64_t>(slots));
  for (auto& [resource, amount] : apart) amount = std::min(amount, together[resource]);
  return apart;
}

// Any type of machine holds a small pod, and any family has a member for a fairly large one.
bool may_be_too_small(const Requirement& choice, const Resources& requests) {
  if (choice.relation != Requirement::Operator::In || !hides_a_size(choice)) return false;
  const bool is_exact = choice.key.ends_with("-type") || choice.key.ends_with("-size") || choice.key.ends_with("-name");
  return amount_of(requests, "cpu") >= (is_exact ? kCore : 8 * kCore) ||
         amount_of(requests, "memory") >= (is_exact ? kGi : 32 * kGi);
}

bool can_make_room(const Workload& daemon_set, const Cluster& users) {
  return daemon_set.pod.preempts && std::ranges::all_of(users.workloads, [&](const Workload& other) {
           return is_daemon_set(users, other) || other.pod.priority < daemon_set.pod.priority;
         });
}

// Than Karpenter left for the DaemonSet on a node that it launched before this template came.
bool asks_for_more(size_t index, const std::string& resource, const Cluster& users) {
  const Workload& workload = users.workloads[index];
  const std::int64_t request = amount_of(workload.pod.requests, resource);
  const size_t app = workload.of_app.value().app;
  const Workload& first = users.workloads[templates_of(users, app).front()];
  const bool had_room =
      users.apps[app].workload && !users.apps[app].installed_by && first.pod.selector == workload.pod.selector;
  return request > (had_room ? amount_of(first.pod.requests, resource) : 0);
}

}  // namespace

Resources least_size(const NodePool& pool) {
  return {{"cpu", least_allowed(pool.requirements, "cpu") * kCore},
          {"memory", least_allowed(pool.requirements, "memory") * kMi}};
}

void keep_tight_limits(size_t index, const Cluster& users, size_t slots, Cluster& cluster, Notes& notes) {
  NodePool& pool = cluster.pools[index];
  if (pool.limits.empty()) return;
  Resources needed = capacity_needed(pool, users, slots, nodes_taken(cluster));
  for (const Node& node : cluster.nodes) {
    if (node.pool == index && slots > 0) add_copies(needed, node.allocatable, 1);
  }
  const auto is_ample = [&](const auto& limit) { return amount_of(needed, limit.first) <= limit.second; };
  if (std::erase_if(pool.limits, is_ample) > 0)
    notes.assumptions.push_back(
        remark_on(pool.origin, "on machines of ordinary sizes, the pods stay within its limits."));
  for (const auto& [resource, limit] : pool.limits) {
    doubt_all(
        pool.origin,
        fmt::format("whether the pods stay within its limit on {} depends on the sizes of machines, which are not "
                    "modelled",
                    resource),
        Sway::Hinders, notes);
  }
}

void doubt_large_pods(const NodePool& pool, const Cluster& users, Notes& notes) {
  for (const Workload& workload : users.workloads) {
    const Term choices = demands_of(workload.pod.selector);
    const auto choice = std::ranges::find_if(
        choices, [&](const Requirement& each) { return may_be_too_small(each, workload.pod.requests); });
    if (choice == choices.end()) continue;
    const std::string remark = fmt::format("whether a machine of its {} holds a pod of {} {} is not modelled",
                                           choice->key, workload.origin.kind, workload.origin.name);
    doubt_one(pool.origin, remark, workload.origin, notes);
  }
}

void doubt_late_daemons(const NodePool& pool, const Cluster& users, Notes& notes) {
  const Resources stated = stated_size(pool.requirements);
  Resources all_requests;
  for (const Daemon& daemon : users.daemons) add_copies(all_requests, daemon.pod.requests, 1);
  for (size_t index = 0; index < users.workloads.size(); ++index) {
    const Workload& workload = users.workloads[index];
    add_copies(all_requests, workload.pod.requests, is_daemon_set(users, workload) ? 1 : lasting_pods(users, index));
  }
  for (size_t index = 0; index < users.workloads.size(); ++index) {
    const Workload& workload = users.workloads[index];
    if (!is_daemon_set(users, workload) || can_make_room(workload, users)) continue;
    for (const auto& [resource, least] : least_size(pool)) {
      const bool is_sure = amount_of(stated, resource) == least || amount_of(all_requests, resource) <= least / 2;
      if (is_sure || !asks_for_more(index, resource, users)) continue;
      doubt_one(pool.origin,
                fmt::format("a machine is launched only as large as its pods need, and whether it has the {} that "
                            "DaemonSet {} asks for later is not modelled",
                            resource, workload.origin.name),
                workload.origin, notes);
      break;
    }
  }
}

}  // namespace kr::kube
