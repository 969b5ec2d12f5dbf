// What a pod refers to: its ServiceAccount, without which it is refused, and the Secrets and ConfigMaps without which
// it does not start.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/pods/pod_spec.hpp"

namespace kr::kube {

bool is_in_every_namespace(const std::string& kind, const std::string& name);

// Itself, or the Secret that its controller will make.
std::optional<Identity> referent_given_by(const Object& object);

// Why `user` cannot count on the referent in its own stage of their release. Empty if it can.
std::string untimeliness(const Identity& referent, const Origin& user, const std::map<Identity, Turn>& turns);

// What an event leaves of a Secret, a ConfigMap or a ServiceAccount.
struct Loss {
  Object before;
  Field after{};  // Missing if it is deleted.
};

bool has_lost_a_key(const Loss& loss);

// A template's pods all start or none do, so this falls on those of the workloads that need what is gone.
void doubt_loss(const Loss& loss, const std::vector<Object>& objects, Notes& notes);

// Fills in the pod's refusal or its obstacle to starting, or notes what is taken to exist.
void read_referents(const Field& pod_spec, const Reading& reading, PodTemplate& result);

// Sums up what has been taken to exist, in one assumption.
void describe_assumed_objects(Notes& notes);

}  // namespace kr::kube
