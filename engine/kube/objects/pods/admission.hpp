// What a kubelet's admission looks at, beyond the scheduler's filters. models/admission.kr says what comes of it.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// A kubelet and the Pod Security level baseline have the same list.
bool is_safe_sysctl(const std::string& name, std::int64_t kubernetes);

// Its sysctls, as a kubelet with no configuration takes them, and the operating systems that it names.
void read_admission(const Field& pod, const Reading& reading, PodTemplate& result);

// Takes off each pod's unsafe sysctls those that the parameter allowed_unsafe_sysctls names, or that a running pod has.
void allow_sysctls(const Settings& settings, Cluster& cluster);

// Empty if its kubelet allows all that it has.
std::string refused_sysctl(const PodTemplate& pod);

// A node with no label for it runs Linux.
bool is_for_another_system(const PodTemplate& pod, const Node& node);

// For a DaemonSet that only takes room, so that no search would show its pods being rejected.
void doubt_rejected_daemons(const Cluster& cluster, Notes& notes);

// Whether the pod selects the node only by labels that a kubelet does not always give its Node.
bool needs_given_labels(const PodTemplate& pod, const Node& node);

}  // namespace kr::kube
