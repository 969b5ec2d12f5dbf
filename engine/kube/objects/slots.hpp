// How many pods each workload can have at once, and the slots that hold them.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Too few is never a wrong verdict, since the library reports a scope limit when it runs out; but each costs states.
std::int64_t slot_count(const Cluster& cluster, size_t workload);

std::int64_t most_on_one_node(const Cluster& cluster, size_t workload);

// Those that a controller keeps, as against those that are on their way out. A template stands for its whole app,
// with the surge of a rollout. For a DaemonSet, on one node.
std::int64_t lasting_pods(const Cluster& cluster, size_t workload);

// Refuses more than kMostPods.
void check_pod_count(const Cluster& cluster);

// Their names are distinct. Checks their count.
std::vector<PodSlot> pod_slots(const Cluster& cluster);

// For those that can run out of slots, and whose number the user has not set. False if there are none.
bool add_slots_for(const std::vector<size_t>& workloads, Cluster& cluster);

void warn_of_wide_jobs(const Cluster& cluster, Notes& notes);

// What Kubernetes calls the pod in that slot.
std::string object_name_of(const PodSlot& slot, const Cluster& cluster);

}  // namespace kr::kube
