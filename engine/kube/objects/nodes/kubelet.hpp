// A KubeletConfiguration, as settings of the library's parameters.
#pragma once

#include <optional>

#include "base/data.hpp"
#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

constexpr const char* kAllowedSysctls = "allowed_unsafe_sysctls";

// The object itself if it is a KubeletConfiguration, or the one that a ConfigMap holds.
std::optional<Object> kubelet_configuration(const Object& object);

// Only of what the configuration says. Refuses one with which the kubelet would not start.
Settings read_kubelet_settings(const Reading& reading);

// By max_pods and pods_per_core, for a node with so much CPU. Nothing if neither is set.
std::optional<std::int64_t> pod_limit(const Settings& settings, std::int64_t millicores);

// Makes the nodes and pods follow the settings that decide what a kubelet takes. Those that were `chosen` beat the
// cluster's configuration. Nodes whose very number is made up keep their size, since they must never be too few.
void apply_kubelet_settings(Settings chosen, bool nodes_are_counted, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
