// The objects that have pods.
#pragma once

#include <string>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {

// "namespace/name".
std::string qualified_name(const Origin& origin);
// "name-suffix". A generateName already ends with the hyphen.
std::string with_suffix(const std::string& name, const std::string& suffix);

// If it is, it is reported as ignored.
bool is_being_deleted(const Reading& reading);

// A Pod, Job or CronJob.
bool is_workload(const Object& object);
// Adds it to `cluster`, or says why it is ignored.
void add_workload(const Reading& reading, const Owners& owners, Cluster& cluster);

// What DaemonSet and mirror pods take of a node.
Resources daemon_requests(const std::vector<Daemon>& daemons, const Node& node);

}  // namespace kr::kube
