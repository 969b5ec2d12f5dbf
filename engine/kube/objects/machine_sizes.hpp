// How large the machines of a NodePool are, and how many of them the pods need.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// The most CPU and memory that the requirements allow a machine. A resource that they do not bound is left out.
Resources stated_size(const Term& requirements);

// Whether it may rule out large machines in a way that only the cloud's catalogue could tell.
bool hides_a_size(const Requirement& requirement);

// Lists as ignored what the pods ask of a new machine that only the catalogue could answer.
void report_unknown_sizes(const Workload& workload, Notes& notes);

// Machines of this size that the pods fill, beside the DaemonSets, if each takes the first with room.
size_t machines_to_hold(const Cluster& cluster, const Resources& size);

}  // namespace kr::kube
