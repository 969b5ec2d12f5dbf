// Deployments, ReplicaSets, ReplicationControllers, StatefulSets and DaemonSets, with their templates.
#pragma once

#include <map>
#include <optional>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"
#include "kube/objects/workloads/adoptions.hpp"
#include "kube/objects/workloads/dumps.hpp"

namespace kr::kube {

// Nothing for an object that is no app.
std::optional<AppKind> app_kind(const Object& object);

// kubectl apply keeps what others have added to the live object, where the model replaces it.
void doubt_merged_fields(const Object& before, const Reading& reading);

// Each method adds to the cluster, or says why its object is ignored.
class AppReader {
 public:
  AppReader(Cluster& cluster, Adoptions& adoptions) : cluster_(cluster), adoptions_(adoptions) {}

  // An app of the manifests, with the ReplicaSets and Pods that it owns.
  void add(const Reading& reading, const Owners& owners);
  // What an event brings. False if that leaves the app as the earlier events did.
  bool apply(const Reading& reading, size_t event);
  // As kubectl rollout restart: a new template that is like the last. `reading` is of the app as it then is.
  void restart(const Reading& reading, size_t app);
  // A strategy matters only to an app that has several templates.
  void doubt_new_strategies(Notes& notes) const;
  // Throws if the event gives an app a new strategy without a new template.
  void refuse_new_strategy(size_t event) const;
  // Drops the changes of an app that no event alters, in whichever order they happen.
  void drop_idle_changes();

 private:
  size_t add_template(size_t app, const Revision& revision, const Template& strategy, const Reading& reading);

  Cluster& cluster_;
  Adoptions& adoptions_;
  std::map<size_t, Field> written_;  // The template of each workload that is added here, unless only a Pod shows it.
  std::map<size_t, Span> new_strategies_;             // By event.
  std::multimap<size_t, Influence> strategy_doubts_;  // By app.
  std::map<size_t, bool> applied_with_replicas_;      // By app.
};

}  // namespace kr::kube
