// The inputs for models/tables/volumes.kr.
#pragma once

#include "kube/objects/cluster.hpp"

namespace kr::kube {

Inputs volume_inputs(const Cluster& cluster);

}  // namespace kr::kube
