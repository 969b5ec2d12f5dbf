// The cluster autoscaler's own Deployment: its release, and the flags that the library has parameters for.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// The Deployment's container that runs the autoscaler. Missing if none does.
Field autoscaler_container(const Object& deployment);

// `chosen_release` beats the image's tag.
Autoscaler read_autoscaler(const Field& container, std::optional<std::int64_t> chosen_release, const Reading& reading);

inline bool is_autoscaler(const Object& object) {
  return object.is("apps", "Deployment") && autoscaler_container(object);
}

}  // namespace kr::kube
