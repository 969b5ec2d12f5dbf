// Admission, and people, change live pods. The model goes by the template, for today's pods and tomorrow's.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Puts the workload in doubt if this pod of it differs from its template in what a controller reads. Requests, labels
// and the tolerations of nodes' taints are judged for all its pods together.
void doubt_drift(const PodTemplate& own, const Workload& workload, const Reading& pod);

}  // namespace kr::kube
