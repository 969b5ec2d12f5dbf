#include "kube/objects/nodes/reservations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

constexpr std::int64_t kMillicoresInACpu = 1000;
constexpr std::int64_t kBytesInAMebibyte = std::int64_t{1} << 20;

// EKS keeps 6% of the first CPU, and 255Mi beside the kubelet's eviction threshold of 100Mi, before it adds any more.
std::int64_t least_reserved(const std::string& resource) { return resource == "cpu" ? 60 : 355 * kBytesInAMebibyte; }

// Generous for any cloud. Of memory, the hypervisor takes a share too.
std::int64_t most_reserved(const std::string& resource, std::int64_t amount) {
  constexpr std::int64_t kGibibyte = 1024 * kBytesInAMebibyte;
  return resource == "cpu" ? 200 + amount / 50 : amount / 8 + std::min(amount / 4, 4 * kGibibyte) + kGibibyte / 4;
}

// Under a bound such as Lt 8, only a power of two is sure to be the size of some machine.
std::int64_t sure_machine(const NodePool& pool, const std::string& resource, std::int64_t stated) {
  const bool is_listed = std::ranges::any_of(pool.requirements, [&](const Requirement& requirement) {
    return machine_trait(requirement.key) == resource && requirement.relation == Requirement::Operator::In;
  });
  const std::int64_t unit = resource == "cpu" ? kMillicoresInACpu : kBytesInAMebibyte;
  return is_listed ? stated
                   : static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(stated / unit))) * unit;
}

// Ordinary machines have 2Gi to 8Gi for each CPU, so a bound on one bounds the other.
Resources sure_machine(const NodePool& pool, Resources stated) {
  for (auto& [resource, amount] : stated) amount = sure_machine(pool, resource, amount);
  if (stated.empty()) return stated;
  const std::int64_t cpus = amount_of(stated, "cpu") / kMillicoresInACpu;
  const std::int64_t mebibytes = amount_of(stated, "memory") / kBytesInAMebibyte;
  stated.emplace("memory", std::min(cpus * 8192, kLargestAmount / kBytesInAMebibyte) * kBytesInAMebibyte);
  stated.emplace("cpu", std::max<std::int64_t>(mebibytes / 2048, 1) * kMillicoresInACpu);
  return stated;
}

std::int64_t largest_given(size_t pool, const std::string& resource, const Cluster& cluster) {
  std::int64_t largest = 0;
  for (const Node& node : cluster.nodes) {
    if (node.pool == pool) largest = std::max(largest, amount_of(node.allocatable, resource));
  }
  return largest;
}

// By default the kubelet keeps 1Gi of the disk and evicts at a tenth, and the disk has 20Gi.
void add_disk(size_t pool, const Cluster& cluster, PoolRoom& room) {
  constexpr const char* kDisk = "ephemeral-storage";
  constexpr std::int64_t kReserved = 1024 * kBytesInAMebibyte;
  const auto asks_for_it = [](const Workload& workload) { return amount_of(workload.pod.requests, kDisk) > 0; };
  if (std::ranges::none_of(cluster.workloads, asks_for_it)) return;
  const std::optional<std::int64_t> disk = cluster.pools[pool].disk;
  if (disk) room.most[kDisk] = *disk;
  room.sure[kDisk] = std::max(disk.value_or(20 * kReserved) / 10 * 9 - kReserved, largest_given(pool, kDisk, cluster));
}

}  // namespace

PoolRoom room_in_pool(size_t pool, const Cluster& cluster) {
  PoolRoom room{.most = stated_size(cluster.pools[pool].requirements)};
  room.sure = sure_machine(cluster.pools[pool], room.most);
  for (auto& [resource, amount] : room.sure) {
    amount = std::max(amount - most_reserved(resource, amount), largest_given(pool, resource, cluster));
  }
  for (auto& [resource, amount] : room.most) {
    // A given node that is nearly as large as the largest machine shows what the system keeps of one.
    const std::int64_t given = largest_given(pool, resource, cluster);
    const bool shows_it = given <= amount && 4 * given > 3 * amount;
    room.is_from_given_nodes = room.is_from_given_nodes || shows_it;
    amount = shows_it ? given : std::max<std::int64_t>(amount - least_reserved(resource), 0);
  }
  add_disk(pool, cluster, room);
  return room;
}

void doubt_tight_fits(const NodePool& pool, const Resources& size, Resources sure, const Cluster& users, Notes& notes) {
  Resources daemons;
  for (const Daemon& daemon : users.daemons) add_to(daemons, daemon.pod.requests);
  for (const Workload& workload : users.workloads) {
    if (is_daemon_set(users, workload)) add_to(daemons, workload.pod.requests);
  }
  const Resources bounded = sure;
  sure.insert(size.begin(), size.end());
  // With a limit on the number of nodes, a pod that is left over gets no other.
  const bool may_run_out = pool.most_nodes && machines_to_hold(users, sure) > machines_to_hold(users, size);
  for (const Workload& workload : users.workloads) {
    const auto is_tight = [&](const auto& room) {
      const std::int64_t request = amount_of(workload.pod.requests, room.first);
      return request > 0 && request <= amount_of(size, room.first) &&
             (may_run_out || request + amount_of(daemons, room.first) > room.second);
    };
    const auto tight = std::ranges::find_if(bounded, is_tight);
    if (tight == bounded.end() || is_daemon_set(users, workload)) continue;
    const std::string remark =
        fmt::format("whether its machines have the {} for {} {}, beside what the system reserves, is not modelled",
                    tight->first, workload.origin.kind, workload.origin.name);
    notes.influences.push_back(
        {.remark = remark_on(pool.origin, remark), .causes = {pool.origin}, .targets = {workload.origin}});
  }
}

}  // namespace kr::kube
