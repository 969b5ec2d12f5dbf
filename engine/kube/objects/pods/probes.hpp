// A pod's probes, ports and preStop hooks.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/pods/pod_spec.hpp"

namespace kr::kube {

// Its conduct must have its ready_after.
void read_probes(const Field& pod_spec, const Reading& reading, PodTemplate& result);

std::vector<Listener> read_listeners(const Field& pod_spec, const Reading& reading);

}  // namespace kr::kube
