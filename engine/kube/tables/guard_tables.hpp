// The inputs for models/tables/guards.kr.
#pragma once

#include "kube/objects/cluster.hpp"

namespace kr::kube {

Inputs guard_inputs(const Cluster& cluster);

}  // namespace kr::kube
