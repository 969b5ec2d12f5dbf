// From what is not modelled to the workloads that it leaves in doubt.
#pragma once

#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Refuses anything but KIND, KIND/NAME or KIND/NAMESPACE/NAME.
void check_acceptance(const Setting& acceptance);
bool is_accepted(const Origin& object, const std::vector<Setting>& acceptances);

// Each of the notes' influences becomes a doubt, or an assumption if it is accepted, or nothing if it has no workload.
void settle_doubts(const Cluster& cluster, const std::vector<Setting>& acceptances, Notes& notes);

}  // namespace kr::kube
