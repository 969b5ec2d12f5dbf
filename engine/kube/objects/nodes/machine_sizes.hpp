// How large made-up machines and those of a NodePool are, and how many of them the pods need.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// What a label says of the kind of machine: "cpu" for karpenter.k8s.aws/instance-cpu. Empty for any other label.
std::string machine_trait(const std::string& key);

// Every pod fits at once, so that a made-up size never keeps one out. The daemons and any one pod take under half, so
// that at the autoscaler's default threshold it never rules out a scale-down either. But no size is made up that is
// beyond the largest machines that clusters have.
Resources made_up_size(const Cluster& cluster);

// How many of the largest machines the pods can fill so far that another finds no room there. 0 if one holds them all.
size_t machines_filled(const Cluster& cluster);

// What to say of a pod that is too large for any made-up node. Empty for any other.
std::string excess_over_any_machine(const Resources& requests);

// The most CPU and memory that the requirements allow a machine. A resource that they do not bound is left out.
Resources stated_size(const Term& requirements);

// Whether it may rule out large machines in a way that only the cloud's catalogue could tell.
bool hides_a_size(const Requirement& requirement);

// Casts doubt on pods that ask of a new machine what only the catalogue could answer.
void report_unknown_sizes(const Workload& workload, Notes& notes);

// Machines of this size that the pods fill, beside the DaemonSets, if each takes the first with room.
size_t machines_to_hold(const Cluster& cluster, const Resources& size);

}  // namespace kr::kube
