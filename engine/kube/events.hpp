// Things that happen once, at any moment of a run: manifests that are applied to the cluster.
#pragma once

#include <string>
#include <vector>

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

struct Event {
  std::string file;  // As it was written.
  Span span;
  std::vector<Field> documents{};
};

// The request is apply:FILE. The caller finds the file, and fills in the documents.
Event read_event(const Setting& request);

// Adds the events' Jobs, Pods and revisions of CronJobs to `cluster`, which was read from `objects`.
void apply_events(const std::vector<Event>& events, std::vector<Object> objects, Cluster& cluster, Notes& notes);

}  // namespace kr::kube
