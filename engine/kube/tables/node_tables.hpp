// The entries of models/tables/nodes.kr.
#pragma once

#include "kube/objects/cluster.hpp"

namespace kr::kube {

Data resources_data(const Resources& resources, const std::vector<std::string>& names);
Data label_data(const Labels::value_type& label);
Data taint_data(const Taint& taint);

// None for no name.
Data node_named(const std::string& name, const Cluster& cluster);
Data node_data(const Node& node, const Cluster& cluster, const std::vector<std::string>& resources);
Data group_data(const Group& group);

}  // namespace kr::kube
