// What sums alone say of a question. They settle nearly every one about a real cluster, in a pass over its nodes.
#pragma once

#include "driver/placement/scene.hpp"

namespace kr::placement {

// True only if the pods that can move are too few or too light to shut the pod out of every node.
bool is_sure_of_a_node(const Scene& scene);

// The nodes of a zone, if it has a pod of the workload and the other nodes lack the room for all that it has. Z3 would
// take long to find one of the many placements that follow.
std::optional<Placement> overflow_from_a_zone(const Scene& scene);

// The most that the pods on a node can weigh in a tally, if nothing keeps them off it.
Int heaviest_load(const Scene& scene, size_t tally, size_t node);

}  // namespace kr::placement
