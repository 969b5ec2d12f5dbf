// A pod's metadata and spec, wherever they are written.
#pragma once

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

// `pod` is a Pod or a controller's template. Applies the API server's defaults and admission.
PodTemplate read_pod_template(const Field& pod, const Reading& reading);

// Its containers, and then its init containers.
std::vector<Field> all_containers(const Field& pod_spec);

}  // namespace kr::kube
