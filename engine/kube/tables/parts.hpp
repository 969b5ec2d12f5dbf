// From a cluster with its nodes to the models that are checked.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"
#include "kube/scenario/subject.hpp"

namespace kr::kube {

struct Division {
  bool is_separable = false;      // Only the built-in library acts on the cluster.
  bool splits = false;            // --reduce on
  std::vector<Origin> workloads;  // If there are any, only the parts that have one of them are wanted.
  Settings settings{};
};

// The smallest first. Throws InputError if even that is too large.
std::vector<Part> divide(const Cluster& cluster, const Division& division, Notes& notes);

// Each object is a workload, one of its pods, or a budget that covers it. Refuses one that has no workload behind it.
std::vector<Origin> workloads_behind(const std::vector<Origin>& objects, const Cluster& cluster);

}  // namespace kr::kube
