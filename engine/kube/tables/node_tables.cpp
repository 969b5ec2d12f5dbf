#include "kube/tables/node_tables.hpp"

#include <algorithm>

#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/nodes/pressure.hpp"
#include "kube/objects/workloads/workloads.hpp"
#include "kube/tables/tables.hpp"

namespace kr::kube {

using tables::list_of;
using tables::number;
using tables::Record;

Data resources_data(const Resources& resources, const std::vector<std::string>& names) {
  return list_of(names, [&](const std::string& name) { return Data{amount_of(resources, name)}; });
}

Data label_data(const Labels::value_type& label) { return {Record{{"key", {label.first}}, {"value", {label.second}}}}; }

Data taint_data(const Taint& taint) {
  return {Record{{"key", {taint.key}}, {"value", {taint.value}}, {"effect", {taint.effect}}}};
}

Data node_named(const std::string& name, const Cluster& cluster) {
  if (name.empty()) return {};
  const auto node = std::ranges::find(cluster.nodes, name, &Node::name);
  return node == cluster.nodes.end() ? Data{} : number(node - cluster.nodes.begin());
}

Data node_data(const Node& node, const Cluster& cluster, const std::vector<std::string>& resources) {
  const auto is_raised = [&](const PressureKind& kind) { return Data{node.pressures.contains(kind.condition)}; };
  return {Record{{"name", {node.name}},
                 {"origin", {node.origin}},
                 {"labels", list_of(node.labels, label_data)},
                 {"taints", list_of(node.taints, taint_data)},
                 {"pressures", list_of(kPressureKinds, is_raised)},
                 {"cordoned", {node.cordoned}},
                 {"allocatable", resources_data(node.allocatable, resources)},
                 {"daemon_requests", resources_data(daemon_requests(cluster.daemons, node), resources)},
                 {"spare", {node.spare}},
                 {"group", number(node.group)},
                 {"scale_down_disabled", {node.scale_down_disabled}},
                 {"has_gpu", {has_gpu(node)}},
                 {"lost", {node.lost}},
                 {"zone", tables::number_or_none(node.zone)}}};
}

Data group_data(const Group& group) {
  return {Record{{"name", {group.name}},
                 {"declared", {group.declared}},
                 {"min_size", {group.min_size}},
                 {"max_size", {group.max_size}},
                 {"is_unmanaged", {group.is_unmanaged}}}};
}

}  // namespace kr::kube
