// What an application does, as the annotations kuberace/* say, and what its probes and preStop hooks make of that.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Throws InputError.
void read_conduct(const Field& pod, const Reading& reading, PodTemplate& result);

// Refuses an annotation of conduct on an object that has no pods, where it would say nothing.
void refuse_misplaced_conduct(const Object& object);

// Finds what each kuberace/needs names, once every workload is known. `objects` are those of the manifests.
void link_needs(const std::vector<Object>& objects, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
