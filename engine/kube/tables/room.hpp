// Bounds on how pods can get in each other's way on a fixed set of nodes, whatever order the scheduler takes.
#pragma once

#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// More than any node has. Sums and products stop there.
constexpr std::int64_t kPlenty = std::int64_t{1} << 60;

std::int64_t plus_pods(std::int64_t total, std::int64_t pods, std::int64_t request);

class Room {
 public:
  explicit Room(const Cluster& cluster);

  // What the daemons leave. kPlenty for a size that is yet to be made up.
  [[nodiscard]] std::int64_t on(size_t node, const std::string& resource) const;
  [[nodiscard]] bool reaches(size_t workload, size_t node) const { return reaches_[workload][node]; }

  // The requests of every slot whose pod could be on the node.
  [[nodiscard]] Resources most_requested(size_t node) const;

  // No more of its pods than this are ever on nodes at once.
  [[nodiscard]] std::int64_t capacity(size_t workload) const;

  // True only if its pods, and those that they could get in the way of, always find a node: also during a rollout, and
  // with as many nodes out of use as events and faults can take.
  [[nodiscard]] bool is_ample_around(size_t workload);

 private:
  using Nodes = std::vector<size_t>;
  struct Outlook {
    bool always_fits = true;
    bool can_be_crowded = false;  // Off some node, for want of a resource.
  };

  const Outlook& outlook(size_t workload);
  [[nodiscard]] std::vector<Nodes> choices(size_t workload) const;
  [[nodiscard]] std::int64_t filled(size_t workload, const Nodes& nodes, const std::string& resource) const;
  [[nodiscard]] std::int64_t barred(size_t workload, const Nodes& nodes) const;

  const Cluster& cluster_;
  std::vector<Resources> set_aside_;
  std::vector<std::vector<bool>> reaches_;
  std::vector<std::int64_t> lasting_;
  std::vector<std::int64_t> on_one_node_;
  std::vector<size_t> owner_;  // The first workload of its app, or else itself.
  std::vector<std::optional<Outlook>> outlooks_;
};

}  // namespace kr::kube
