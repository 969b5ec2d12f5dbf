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

// Where a Secret or a ConfigMap has its keys.
std::vector<Field> stores_of(const Field& given);
bool has_key(const Field& given, const std::string& key);

Field account_of(const Field& pod_spec);

// Fills in the pod's refusal or its obstacle to starting, or notes what is taken to exist.
void read_referents(const Field& pod_spec, const Reading& reading, PodTemplate& result);

// Sums up what has been taken to exist, in one assumption.
void describe_assumed_objects(Notes& notes);

}  // namespace kr::kube
