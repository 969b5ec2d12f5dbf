// Jobs, Pods and DaemonSets, and the pod slots that they need.
#pragma once

#include <set>
#include <string>

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

// "namespace/name".
std::string qualified_name(const Origin& origin);

// Each adds its object to `cluster`, or says why it is ignored. `jobs` has the qualified names of the input's Jobs.
void add_job(const Reading& reading, Cluster& cluster);
void add_pod(const Reading& reading, const std::set<std::string>& jobs, Cluster& cluster);
void add_daemon_set(const Reading& reading, Cluster& cluster);

// Their names are distinct.
std::vector<PodSlot> pod_slots(const std::vector<Workload>& workloads, const Settings& settings);

// What DaemonSet and mirror pods take of a node.
Resources daemon_requests(const std::vector<Daemon>& daemons, const Node& node);

}  // namespace kr::kube
