// Deployments, ReplicaSets, ReplicationControllers, StatefulSets and DaemonSets, with their templates.
#pragma once

#include <map>
#include <optional>

#include "kube/cluster.hpp"
#include "kube/object.hpp"
#include "kube/workloads.hpp"

namespace kr::kube {

// Nothing for an object that is no app.
std::optional<AppKind> app_kind(const Object& object);

// Each method adds to the cluster, or says why its object is ignored.
class AppReader {
 public:
  explicit AppReader(Cluster& cluster) : cluster_(cluster) {}

  // An app that is there from the start.
  void add(const Reading& reading, const Owners& owners);
  // What an event brings. False if that leaves the app as the earlier events did.
  bool apply(const Reading& reading, size_t event);
  // Drops the changes of an app that no event alters, in whichever order they happen.
  void drop_idle_changes();

 private:
  size_t add_template(size_t app, const Field& pod, const Template& strategy, const Reading& reading,
                      std::string hash = {});

  Cluster& cluster_;
  std::map<size_t, Field> written_;  // The template of each workload that is added here.
};

}  // namespace kr::kube
