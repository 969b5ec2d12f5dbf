// A dump that is written by hand may leave out of its Pods what their template has, so a field that a Pod lacks
// altogether is no difference.
#include "kube/objects/pods/pod_drift.hpp"

#include <fmt/core.h>

#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

bool has_more_ties(const PodTemplate& own, const PodTemplate& usual) {
  return own.affinity.size() > usual.affinity.size() || own.anti_affinity.size() > usual.anti_affinity.size() ||
         own.spread.size() > usual.spread.size() || own.host_ports.size() > usual.host_ports.size();
}

bool ends_otherwise(const PodTemplate& own, const PodTemplate& usual, const Field& spec) {
  const Taint unreachable{"node.kubernetes.io/unreachable", "", "NoExecute"};
  return (spec["terminationGracePeriodSeconds"] && own.grace_period != usual.grace_period) ||
         (spec["priority"] && own.priority != usual.priority) ||
         (spec["tolerations"] && is_evicted_by(own, unreachable) != is_evicted_by(usual, unreachable));
}

bool is_protected_otherwise(const PodTemplate& own, const PodTemplate& usual, const Reading& pod) {
  const bool is_marked_otherwise =
      pod.object.root["metadata"]["annotations"] && own.safe_to_evict != usual.safe_to_evict;
  const bool has_gained_a_volume = !own.disk_volume.empty() && usual.disk_volume.empty();
  return (pod.survey.has_autoscaler && (is_marked_otherwise || has_gained_a_volume)) ||
         (own.do_not_disrupt && !usual.do_not_disrupt);
}

}  // namespace

void doubt_drift(const PodTemplate& own, const Workload& workload, const Reading& pod) {
  const PodTemplate& usual = workload.pod;
  const Field spec = pod.object.root["spec"];
  const auto doubt = [&](const char* what, Sway sway, const char* cause = "") {
    pod.doubt(spec.key_span(), fmt::format("its {} are not its template's, which is not modelled", what), cause, sway);
  };
  if (has_more_ties(own, usual)) doubt("affinities, spreads or host ports", Sway::Hinders);
  if (own.has_gates && !usual.has_gates) doubt("gates or resource claims", Sway::Hinders, "Gate");
  // A StatefulSet's controller gives each pod its claims. A DaemonSet's pins it to its node, which it never keeps.
  if (workload.owner_kind != "StatefulSet" && own.has_claim && !usual.has_claim)
    doubt("volume claims", Sway::Hinders, "PersistentVolumeClaim");
  if (workload.owner_kind == "DaemonSet") return;
  if (own.selector != usual.selector) doubt("node selectors", Sway::Places);
  if (ends_otherwise(own, usual, spec)) doubt("grace period, priority or stay on a lost node", Sway::Rewrites);
  if (is_protected_otherwise(own, usual, pod)) doubt("protections from eviction", Sway::Rewrites);
}

}  // namespace kr::kube
