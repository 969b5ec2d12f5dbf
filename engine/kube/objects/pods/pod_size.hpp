// What a pod requests, over its containers and as a whole.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/pods/pod_spec.hpp"

namespace kr::kube {

// Fills in its requests and limits, its QoS class, whether an HPA finds a request for CPU, and any refusal.
void read_size(const Field& spec, const std::vector<Limit>& limit_ranges, const Reading& reading, PodTemplate& result);

}  // namespace kr::kube
