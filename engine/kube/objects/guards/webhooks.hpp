// Admission webhooks that are asked about new pods.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

bool is_webhook_configuration(const Object& object);

// Adds those of its webhooks that fail closed, says what is assumed of the rest, and doubts what is not modelled.
void add_webhooks(const Reading& reading, Cluster& cluster);

// Once the quotas have their costs: the workloads whose controller a webhook can stall, or whose pods it can change
// in a way that no live pod shows.
void doubt_meddling(const std::vector<Object>& objects, const Survey& survey, const Cluster& cluster, Notes& notes);

// Once every Service and workload is known: keeps those that pods of the input serve, and that cover any.
void link_webhooks(const Versions& versions, bool is_self_contained, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
