// KIND/NAME, as kubectl takes it, in events and options.
#pragma once

#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// Whether `word` is `kind` in any case, its plural or its short name. An API group may follow, as in "deploy.apps".
bool names_kind(const std::string& word, const std::string& kind);

// Whether `name` is its NAME or its NAMESPACE/NAME.
bool names_object(const std::string& name, const Origin& object);

// Its apps, Jobs, CronJobs, Pods, budgets and custom resources, each once. A pod that has an owner has its owner's
// place.
std::vector<Origin> named_objects(const Cluster& cluster);

// The reference is KIND/NAME or KIND/NAMESPACE/NAME. Refuses one that fits no candidate, or several.
Origin find_object(const Setting& reference, const std::vector<Origin>& candidates);

}  // namespace kr::kube
