// What the nodes that can be added mean to a pod that finds no place.
#pragma once

#include "driver/placement/question.hpp"

namespace kr::placement {

// A kind of node that would be ordered for the pod.
struct Supply {
  size_t node;
  Int most;  // So many like it can be there at once.
};

// No such node could ever take it.
bool is_beyond_help(const Question& question, const std::vector<Supply>& supplies);

// Wherever the other pods are, one of these nodes can take it, or another can be ordered that would.
// `reliable`, by crowd: a DaemonSet that is sure to get a pod onto each new node, as the remover expects.
bool is_sure_of_a_new_node(const Question& question, const std::vector<Supply>& supplies,
                           const std::vector<bool>& reliable);

// Take a run in which nodes are removed for ever, one at a time, and pods move for no other reason. The nodes that stay
// for good end up with the pods that they have. Each other node only gains pods until it is chosen, and is then no
// fuller than `when_removed`. This says whether a place that the remover has found for the pod, on either sort of node,
// is then still there when the pod needs it. If so, the pod causes no order.
bool keeps_the_place_found(const Question& question);

}  // namespace kr::placement
