// What `kubectl get -o yaml` says has happened so far: the pods that are there, and the templates that they came from.
#pragma once

#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {

// One template of an app.
struct Revision {
  const Object* source = nullptr;  // The app, one of its ReplicaSets, or a Pod if nothing else shows the template.
  std::string hash{};              // Empty if the input does not give it.
  std::int64_t replicas = 0;
  std::vector<const Object*> pods{};
};

// As they are written, but for the hash label. Upstream: EqualIgnoreHash.
bool is_same_template(const Field& a, const Field& b);

// Oldest first. The last is the app's own template, and the others still have replicas or pods.
std::vector<Revision> revisions_of(const App& app, const Reading& reading, const Owners& owners);

bool has_finished(const Object& pod);
// Of its containers and its init containers.
std::vector<Field> container_statuses(const Field& pod_status);

// As its status has it.
PresentPod read_present_pod(const Object& pod);

// Makes them the workload's present pods. `reading` is that of their app or Job.
void add_present_pods(const std::vector<const Object*>& pods, const Reading& reading, Workload& workload);

// Gives a Job's workload its counts and its unfinished pods.
void add_job_progress(const Reading& reading, const Owners& owners, Workload& workload);

// For an owner that is itself left out.
void ignore_dependents(const Reading& reading, const Owners& owners);

}  // namespace kr::kube
