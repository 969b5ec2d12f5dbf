// Some of a cluster's workloads, with the objects and events that refer to them.
#pragma once

#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

using Members = std::vector<size_t>;  // Workloads, in ascending order.

// The workloads that have an owner or a budget in common. With `jobs_together`, all Jobs do.
std::vector<Members> families_in(const Cluster& cluster, bool jobs_together);

struct Excerpt {
  Cluster cluster;  // It has no nodes and no slots yet.
  // Where each entry is in the whole.
  Members workloads{};
  std::vector<size_t> apps{};
  std::vector<size_t> budgets{};
  std::vector<size_t> cron_jobs{};
  std::vector<size_t> events{};
};

// With every fault, and every event on a node. It has no autoscaler or other controller that acts on all workloads.
Excerpt excerpt_of(const Cluster& whole, const Members& members);

// What a property can blame, in an order that depends on no name.
std::vector<Origin> objects_of(const Cluster& cluster);

// "Deployment web, Job etl". Each is named once, and a long list is cut short.
std::string describe(const std::vector<Origin>& objects);

// The workloads that are, or that stand behind, these workloads, pods and budgets. Throws InputError if one has none.
std::vector<Origin> workloads_behind(const std::vector<Origin>& objects, const Cluster& cluster);

}  // namespace kr::kube
