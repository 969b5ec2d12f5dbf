// Services, and the pods behind them.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Does nothing for one that selects no pods. Throws InputError.
void add_service(const Reading& reading, Cluster& cluster);

// Whether an event that applies the one over the other changes which pods are behind it.
bool select_alike(const Object& before, const Object& after);

// A pod that is meant to end does not count.
bool is_behind(const Service& service, const Workload& workload);

// The objects that a Service or a webhook was read from, and their other versions.
using Versions = std::multimap<Identity, const Object*>;
const Object* source_of(const Origin& origin, const Versions& versions);

// What is left of the Service for each port of `source`, by "443/TCP".
std::map<std::string, Service> ports_of(const Service& service, const Object& source);

// Once every workload is known: how long each holds off its SIGTERM, and what is to be said of idle Services.
void drop_services_with_fewer_replicas(std::int64_t least, Cluster& cluster);

void link_services(const Versions& versions, bool unready_endpoints_matter, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
