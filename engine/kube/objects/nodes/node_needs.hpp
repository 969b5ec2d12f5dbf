// How many made-up nodes a healthy workload needs, and how they fall into topology domains.
#pragma once

#include <map>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// As many as events, faults and an autoscaler can take away.
size_t spare_nodes(const Cluster& cluster);

// For each key by which its pods are spread or kept apart: in how many domains they need a node, with spares.
std::map<std::string, size_t> domains_wanted(const Cluster& cluster, size_t workload);

// Enough that suit its selector for every pod to find one, in whatever order they come, with spares. As many as
// `filled` may have no room left.
size_t nodes_needed(const Cluster& cluster, size_t workload, size_t filled);

// The fewest that the cluster needs, whatever their labels.
size_t least_nodes(const Cluster& cluster);

// The same selector, with one alternative for all those that differ only in the values that they list for one label.
NodeSelector with_alternatives_merged(NodeSelector selector);

enum class Domains : std::uint8_t { OneForEachNode, One };

// For each topologyKey in use.
std::map<std::string, Domains> domains_needed(const Cluster& cluster);

// The values of a label to which the selector confines its pods, or none if any will do.
std::set<std::string> values_listed(const NodeSelector& selector, const std::string& key);
// How many those are.
size_t values_allowed(const NodeSelector& selector, const std::string& key);

}  // namespace kr::kube
