// The objects that the model keeps as they are for a whole run.
#pragma once

#include "kube/objects/object.hpp"

namespace kr::kube {

// A Node, the kubelet's configuration or the cluster autoscaler.
bool is_of_the_machines(const Object& object);
// An HPA, a NodePool or the descheduler's policy.
bool is_a_scaling_policy(const Object& object);

// For an event that syncs to `synced`: gives `objects` its versions of all these, from the start.
void take_fixtures_from(const std::vector<Object>& synced, std::vector<Object>& objects, Notes& notes);

// Apart from its status and what the API server keeps in its metadata.
bool is_unchanged(const Object& before, const Object& after);
bool is_same_object(const Object& a, const Object& b);

}  // namespace kr::kube
