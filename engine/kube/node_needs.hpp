// How many made-up nodes a healthy workload needs, and how they fall into topology domains.
#pragma once

#include <map>

#include "kube/cluster.hpp"

namespace kr::kube {

// Enough that suit its selector for every pod to find one, in whatever order they come, with spares.
size_t nodes_needed(const Cluster& cluster, size_t workload);

enum class Domains : std::uint8_t { OneForEachNode, One };

// For each topologyKey in use.
std::map<std::string, Domains> domains_needed(const Cluster& cluster);

// The values of a label to which the selector confines its pods, or 0 if any will do.
size_t values_allowed(const NodeSelector& selector, const std::string& key);

}  // namespace kr::kube
