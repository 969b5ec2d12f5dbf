// Real Nodes: as they start, and as users change them.
#pragma once

#include "kube/history/script.hpp"
#include "kube/scenario/recipe.hpp"

namespace kr::kube::history {

// Each Node of the history, as it first appears, takes the place of its namesake in the recipe. Throws InputError if
// neither has any.
void take_real_nodes(const History& history, Recipe& recipe);

struct NodeStart {
  std::set<size_t> absent;  // Nodes.
  std::set<size_t> marked;  // Events.
};

// Adds an event to the cluster for each taint that comes or goes, and for each workload that a change of labels
// lets onto a node or keeps off it.
NodeStart observe_nodes(const History& history, Cluster& cluster, Script& script, Notes& notes);

}  // namespace kr::kube::history
