// The few nodes that stand for all of a cluster's in one slice.
#pragma once

#include "driver/placement/question.hpp"
#include "kube/tables/excerpt.hpp"

namespace kr::slices {

// Gives the excerpt its nodes, and returns where each is in the whole.
//
// With room and pod terms left out, a workload tells nodes apart only by their rows in its tables. Of each kind it
// keeps `copies`: one for every strike, and one more that stands for all the rest. Any run of the whole maps onto
// these, by giving each node that will be struck one of its own. A DaemonSet then has fewer pods, which is sound only
// while each of them fares alone: otherwise, ask for `every_node`.
// A kind of node that can be added is there from the start, unless the excerpt has a DaemonSet.
std::vector<size_t> take_nodes(const kube::Cluster& whole, const placement::Turnover& turnover, std::int64_t copies,
                               bool every_node, kube::Cluster& excerpt);

// The same for nodes that the workloads cannot tell apart.
std::string kind_of(const kube::Node& node, const std::vector<kube::Workload>& workloads);

}  // namespace kr::slices
