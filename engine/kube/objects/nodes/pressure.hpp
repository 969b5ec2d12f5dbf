// Nodes that are short of memory, disk or process IDs. models/pressure.kr says what their kubelets do.
#pragma once

#include <array>

#include "kube/objects/cluster.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube {

struct PressureKind {
  const char* condition;
  const char* taint_key;

  [[nodiscard]] Taint taint() const { return {taint_key, "", "NoSchedule"}; }
};

// In the order of the library's enum.
inline constexpr std::array kPressureKinds{PressureKind{"MemoryPressure", "node.kubernetes.io/memory-pressure"},
                                           PressureKind{"DiskPressure", "node.kubernetes.io/disk-pressure"},
                                           PressureKind{"PIDPressure", "node.kubernetes.io/pid-pressure"}};

// Also adds each condition's taint, as the node lifecycle controller would.
void read_pressures(const Field& conditions, Node& node);

bool can_have_pressure(const Cluster& cluster);

// Whether the pod can get past the taints of a node under pressure, so that the kubelet may reject it.
bool runs_into_pressure(const PodTemplate& pod, const Node& node);

}  // namespace kr::kube
