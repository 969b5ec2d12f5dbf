// How an app replaces its pods when its template changes.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// With the defaults of the object's apiVersion. Leaves `app` and `starting_replicas` to the caller.
Template read_strategy(AppKind kind, const Reading& reading);

bool is_same_strategy(const Template& a, const Template& b);

}  // namespace kr::kube
