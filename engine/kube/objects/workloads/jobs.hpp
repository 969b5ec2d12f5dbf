// Jobs, and the CronJobs that make them.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {

// Each adds its object to `cluster`, or says why it is ignored.
void add_job(const Reading& reading, const Owners& owners, Cluster& cluster);
// An event's CronJob that the cluster already has is a further revision of it.
void add_cron_job(const Reading& reading, Cluster& cluster);

}  // namespace kr::kube
