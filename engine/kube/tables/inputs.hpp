// A cluster as the values of the `input` declarations in models/cluster.kr.
#pragma once

#include "base/data.hpp"
#include "kube/objects/cluster.hpp"

namespace kr::kube {

Inputs model_inputs(const Cluster& cluster);

}  // namespace kr::kube
