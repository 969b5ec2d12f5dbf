#include "kube/remedies/usual_remedies.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kr::kube::usual {

bool Patient::is_scalable() const {
  return is_one_of(origin().kind, {"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"});
}

bool Patient::rolls_out() const {
  const Cluster& cluster = inventory.cluster();
  return std::ranges::count_if(cluster.workloads, [&](const Workload& workload) {
           return workload.of_app && is_same_name(cluster.apps[workload.of_app->app].origin, origin());
         }) > 1;
}

}  // namespace kr::kube::usual
