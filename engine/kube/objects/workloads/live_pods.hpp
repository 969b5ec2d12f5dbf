// What a dump's pods show that their templates do not: labels of their own, trouble that has lasted, and pods that
// have finished but are still there.
#pragma once

#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {

// To be called once every workload and budget has been read from `objects` and the events.
void take_pods_as_they_are(const std::vector<Object>& objects, const Owners& owners, const Survey& survey,
                           Cluster& cluster, Notes& notes);

// Says what is assumed of the pods that are there and are not Ready.
void describe_unready_pods(const std::vector<Workload>& workloads, Notes& notes);

}  // namespace kr::kube
