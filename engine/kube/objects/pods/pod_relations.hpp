// Reads what kube/objects/pods/pod_terms.hpp declares from a pod's spec.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Fills in the affinity, anti-affinity, spread and host ports. `pod` has all its labels, for matchLabelKeys.
void read_pod_relations(const Field& spec, const Reading& reading, PodTemplate& pod);

}  // namespace kr::kube
