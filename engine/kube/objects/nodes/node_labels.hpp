// The labels that a made-up node can have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kube/objects/pods/placement.hpp"
#include "kube/objects/scalers/policies.hpp"

namespace kr::kube {

// A made-up node's hostname label is its name.
bool concerns_name(const Requirement& requirement);

// Of all its alternatives together.
Term demands_of(const NodeSelector& selector);

// Those that every kubelet sets, at their most common values.
Labels usual_labels(const std::string& name);

// All the values that the label has on real nodes, the most common first. Empty if anyone can choose them.
std::vector<std::string> real_values(const std::string& key);

// Whether the nodes that Karpenter launches for the pool can have the label: it is the pool's, or is well known.
bool can_label(const NodePool& pool, const std::string& key);

// Nothing if no real node of that name could meet the demands, or, if there are pools, no node of theirs.
std::optional<Labels> labels_meeting(const Term& demands, const std::string& name,
                                     const std::vector<NodePool>& pools = {});

}  // namespace kr::kube
