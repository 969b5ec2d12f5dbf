// Pod Security admission: the levels baseline and restricted, as a namespace's labels enforce them.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/pods/pod_spec.hpp"

namespace kr::kube {

// Nothing if it admits every pod. Throws InputError.
std::optional<SecurityLevel> read_security_level(const Object& name_space);

// Why the pod is refused, or nothing. `read` is what has been read of it so far.
std::string security_objection(const Field& pod, const PodTemplate& read, const Reading& reading);

}  // namespace kr::kube
