// Services, quotas and webhooks, which are read and linked alike.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

bool is_guard(const Object& object);

// `before` is the one that an event replaces with it, if any. False if that changes nothing that is modelled.
bool add_guard(const Reading& reading, const Object* before, Cluster& cluster);

void delete_guard(const Origin& origin, size_t event, Cluster& cluster);

// Once every workload is known. `objects` are all that the manifests and events have.
void link_guards(const std::vector<Object>& objects, const Survey& survey, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
