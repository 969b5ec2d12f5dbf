// Signs, in the objects that are modelled, that something which is not has a hand in a workload.
#pragma once

#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// To be called once every workload, budget and HPA has been read.
void note_symptoms(const std::vector<Object>& objects, const Survey& survey, const Cluster& cluster, Notes& notes);

}  // namespace kr::kube
