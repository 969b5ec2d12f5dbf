// Some of a cluster's workloads, with the objects and events that refer to them.
#pragma once

#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

using Members = std::vector<size_t>;  // Workloads, in ascending order.

// The workloads that have an owner, a budget or a contested claim in common, or between which an event switches a
// Service. With `jobs_together`, all Jobs do.
std::vector<Members> families_in(const Cluster& cluster, bool jobs_together);

struct Excerpt {
  Cluster cluster;  // It has no nodes and no slots yet.
  // Where each entry is in the whole.
  Members workloads{};
  std::vector<size_t> apps{};
  std::vector<size_t> budgets{};
  std::vector<size_t> cron_jobs{};
  std::vector<size_t> events{};
  std::vector<size_t> quotas{};
};

// With every fault, and every event on a node. It has no autoscaler or other controller that acts on all workloads.
// Its volumes can be used from any node, and it has no webhook that is served from outside it. It starts with the first
// stage of a release that brings one of its workloads.
Excerpt excerpt_of(const Cluster& whole, const Members& members);

// The stage of a release that brings it. Nothing if it is there from the start, or an event of the user's brings it.
std::optional<size_t> stage_of(const Cluster& cluster, const Workload& workload);

// Whether that stage has come by the time that the other has.
bool comes_no_later(const Cluster& cluster, std::optional<size_t> stage, std::optional<size_t> other);

// What a property can blame, in an order that depends on no name.
std::vector<Origin> objects_of(const Cluster& cluster);

// "Deployment web, Job etl". Each is named once, and a long list is cut short.
std::string describe(const std::vector<Origin>& objects);

// The workloads that are, or that stand behind, these workloads, pods and budgets. Throws InputError if one has none.
std::vector<Origin> workloads_behind(const std::vector<Origin>& objects, const Cluster& cluster);

}  // namespace kr::kube
