// The entries of models/tables/pods.kr.
#pragma once

#include "kube/tables/relation_tables.hpp"

namespace kr::kube {

Data workload_data(const Workload& workload, const Cluster& cluster, const std::vector<std::string>& resources,
                   const RelationTables& relations);

}  // namespace kr::kube
