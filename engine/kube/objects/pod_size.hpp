// What a pod requests, over its containers and as a whole.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/pod_spec.hpp"

namespace kr::kube {

// Fills in its requests, its QoS class, and whether an HPA finds a request for CPU.
void read_size(const Field& spec, const Reading& reading, PodTemplate& result);

}  // namespace kr::kube
