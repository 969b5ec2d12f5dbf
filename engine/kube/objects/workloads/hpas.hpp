// HorizontalPodAutoscalers, and the annotations that say what a pod uses while it starts.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

inline bool is_hpa(const Object& object) { return object.is("autoscaling", "HorizontalPodAutoscaler"); }

// Gives it to its target. False, with nothing reported, if the cluster has no such app yet.
bool attach_hpa(const Reading& reading, Cluster& cluster);
void report_missing_target(const Reading& reading, const Cluster& cluster);

std::optional<WarmUp> read_warm_up(const Field& annotations);

}  // namespace kr::kube
