#include "kube/objects/scalers/scaler_pods.hpp"

#include <algorithm>

#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/pods/images.hpp"
#include "kube/objects/workloads/dumps.hpp"

namespace kr::kube {
namespace {

bool has_image_ending_in(const Workload& workload, std::string_view ending) {
  return std::ranges::any_of(workload.pod.images,
                             [&](const std::string& image) { return parse_image(image).repository.ends_with(ending); });
}

bool is_karpenter(const Workload& workload) {
  return (workload.origin.kind == "Deployment" && workload.origin.name == "karpenter") ||
         has_image_ending_in(workload, "/karpenter/controller") || has_image_ending_in(workload, "/karpenter");
}

}  // namespace

bool has_live_pods(const Object& owner, const Owners& owners) {
  return std::ranges::any_of(owners.dependents_of(owner), [&](const Object& object) {
    return object.is("", "Pod") ? !has_finished(object) : has_live_pods(object, owners);
  });
}

bool runs_the_scaler(const Workload& workload, const Cluster& cluster) {
  if (workload.job || (!cluster.autoscaler && cluster.pools.empty())) return false;
  const bool is_its_own = cluster.autoscaler
                              ? identity_of(workload.origin) == identity_of(cluster.autoscaler->origin) ||
                                    has_image_ending_in(workload, "/cluster-autoscaler")
                              : is_karpenter(workload);
  return is_its_own && has_given_nodes(cluster);
}

}  // namespace kr::kube
