// ResourceQuota.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// One for each entry of its spec.hard. Throws InputError.
void add_quota(const Reading& reading, Cluster& cluster);

// Once every workload is known: keeps the entries that pods are charged for. It doubts any other that the input may
// exceed.
void link_quotas(const std::vector<Object>& objects, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
