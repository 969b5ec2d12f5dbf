// What a pod refers to: its ServiceAccount, without which it is refused, and the Secrets and ConfigMaps without which
// it does not start.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/pods/pod_spec.hpp"

namespace kr::kube {

bool is_in_every_namespace(const std::string& kind, const std::string& name);

// Itself, or the Secret that its controller will make.
std::optional<Identity> referent_given_by(const Object& object);

// Fills in the pod's refusal or its obstacle to starting, or notes what is taken to exist.
void read_referents(const Field& pod_spec, const Reading& reading, PodTemplate& result);

// Sums up what has been taken to exist, in one assumption.
void describe_assumed_objects(Notes& notes);

}  // namespace kr::kube
