// A KubeletConfiguration, as settings of the library's parameters.
#pragma once

#include <optional>

#include "base/data.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// The object itself if it is a KubeletConfiguration, or the one that a ConfigMap holds.
std::optional<Object> kubelet_configuration(const Object& object);

// Only of what the configuration says. Refuses one with which the kubelet would not start.
Settings read_kubelet_settings(const Reading& reading);

}  // namespace kr::kube
