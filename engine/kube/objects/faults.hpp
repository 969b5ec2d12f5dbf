// The faults that a run may suffer.
#pragma once

#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Each request is NAME or NAME=COUNT. The result has every fault, in the order of `Fault` in models/cluster.kr.
std::vector<Fault> read_faults(const std::vector<Setting>& requests);

// Refuses a fault that nothing in the run could suffer.
void check_faults(const Cluster& cluster, bool has_models);

// The node controller evicts nothing more from a small zone once most of its nodes are down. That is not modelled, so
// it is a doubt wherever the given Nodes can come to it for good.
void doubt_failing_zones(const Cluster& cluster, Notes& notes);

// Under the fault zone-loss, puts each node in its zone. Refuses a cluster that has none.
void number_zones(Cluster& cluster, Notes& notes);

// A sentence for the report's assumptions.
std::string describe_faults(const std::vector<Fault>& faults);

}  // namespace kr::kube
