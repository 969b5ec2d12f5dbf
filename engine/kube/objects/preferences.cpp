#include "kube/objects/preferences.hpp"

#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

// For a pod with no constraint of its own, among the pods of its ReplicaSet or StatefulSet.
void add_default_spread(Workload& workload) {
  PodTemplate& pod = workload.pod;
  if (!workload.of_app || workload.owner_kind == "DaemonSet" || !pod.spread.empty() || !pod.preferences.spread.empty())
    return;
  Labels labels = pod.labels;
  labels.erase("controller-revision-hash");
  const LabelSelector siblings{requiring(labels), std::set{workload.origin.name_space}};
  pod.preferences.spread = {{.term = {kHostnameLabel, siblings}, .max_skew = 3},
                            {.term = {"topology.kubernetes.io/zone", siblings}, .max_skew = 5}};
  pod.preferences.spread_is_default = true;
}

}  // namespace

void settle_preferences(const Settings& settings, Cluster& cluster) {
  const auto choice = settings.find("scheduler_scores");
  cluster.scores = choice == settings.end() ? cluster.descheduler.has_value() : choice->second.text == "true";
  for (Workload& workload : cluster.workloads) {
    if (cluster.scores) {
      add_default_spread(workload);
    } else if (!cluster.descheduler) {
      workload.pod.preferences = {};
    }
  }
}

}  // namespace kr::kube
