// The inputs of models/policies.kr.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/tables/relation_tables.hpp"

namespace kr::kube {

// `resources` are in the order of the library's `Resource`.
Inputs policy_inputs(const Cluster& cluster, const RelationTables& relations,
                     const std::vector<std::string>& resources);

}  // namespace kr::kube
