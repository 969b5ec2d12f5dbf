#include "kube/objects/doubts/other_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "kube/objects/doubts/doubts.hpp"
#include "kube/objects/doubts/outsiders.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/validation/validation.hpp"

namespace kr::kube {
namespace {

// It matters only if it applies to pods.
bool is_admission_policy(const Object& object) { return object.group == "admissionregistration.k8s.io"; }

}  // namespace

// The group of a CustomResourceDefinition must have a dot.
bool is_built_in(const std::string& group) {
  static const std::set<std::string> prefixes{"admissionregistration",
                                              "apiextensions",
                                              "apiregistration",
                                              "authentication",
                                              "authorization",
                                              "certificates",
                                              "coordination",
                                              "discovery",
                                              "events",
                                              "flowcontrol.apiserver",
                                              "internal.apiserver",
                                              "kubelet.config",
                                              "networking",
                                              "node",
                                              "rbac.authorization",
                                              "resource",
                                              "scheduling",
                                              "storage",
                                              "storagemigration"};
  constexpr std::string_view kDomain = ".k8s.io";
  return group.find('.') == std::string::npos ||
         (group.ends_with(kDomain) && prefixes.contains(group.substr(0, group.size() - kDomain.size())));
}

bool cannot_change_a_verdict(const Object& object) {
  static const std::set<std::string> built_in_kinds{"APIService",
                                                    "CertificateSigningRequest",
                                                    "ClusterRole",
                                                    "ClusterRoleBinding",
                                                    "ConfigMap",
                                                    "ControllerRevision",
                                                    "CustomResourceDefinition",
                                                    "EndpointSlice",
                                                    "Endpoints",
                                                    "Event",
                                                    "FlowSchema",
                                                    "Ingress",
                                                    "IngressClass",
                                                    "Lease",
                                                    "Namespace",
                                                    "NetworkPolicy",
                                                    "PodTemplate",
                                                    "PriorityLevelConfiguration",
                                                    "Role",
                                                    "RoleBinding",
                                                    "RuntimeClass",
                                                    "Secret",
                                                    "Service",
                                                    "ServiceAccount",
                                                    "VolumeAttachment"};
  // They route, secure or watch traffic, and often select pods to do so.
  static const std::set<std::string> groups{"cert-manager.io",           "cilium.io",
                                            "crd.projectcalico.org",     "external-secrets.io",
                                            "gateway.networking.k8s.io", "monitoring.googleapis.com",
                                            "networking.gke.io",         "networking.istio.io",
                                            "policy.linkerd.io",         "projectcalico.org",
                                            "route.openshift.io",        "security.istio.io",
                                            "telemetry.istio.io",        "traefik.io"};
  static const std::set<std::string> monitors{"AlertmanagerConfig", "PodMonitor",   "Probe",
                                              "PrometheusRule",     "ScrapeConfig", "ServiceMonitor",
                                              "VMPodScrape",        "VMRule",       "VMServiceScrape"};
  const std::string& kind = object.origin.kind;
  return is_built_in(object.group) ? built_in_kinds.contains(kind)
                                   : groups.contains(object.group) || monitors.contains(kind);
}

bool is_custom_resource(const Reading& reading) {
  return reading.survey.has_models && !is_built_in(reading.object.group);
}

void add_custom_resource(const Reading& reading, Cluster& cluster) {
  reading.object.require_name();
  if (!reading.survey.models_custom_resources && !cannot_change_a_verdict(reading.object)) {
    if (std::optional<Influence> influence = influence_of(reading))
      reading.notes.influences.push_back(std::move(*influence));
  }
  if (reading.object.root["metadata"]["deletionTimestamp"]) return reading.ignore_object("it is being deleted");
  const auto namesake = std::ranges::find_if(
      cluster.customs, [&](const CustomResource& other) { return is_same_name(other.origin, reading.object.origin); });
  if (reading.applied_by && namesake != cluster.customs.end() && !reading.object.is_generated()) {
    namesake->reapplied_by.insert(*reading.applied_by);
  } else {
    cluster.customs.push_back({reading.object.origin, reading.applied_by});
  }
}

void OtherKinds::add(const Reading& reading) {
  const Object& object = reading.object;
  // These have been read along with the survey.
  if (object.is("scheduling.k8s.io", "PriorityClass") || object.is("", "LimitRange") || is_storage(object)) return;
  const bool is_harmless = cannot_change_a_verdict(object);
  const bool may_hold_a_policy = object.is("", "Namespace") || object.is("", "ConfigMap");
  if (std::optional<Influence> influence = is_harmless && !may_hold_a_policy ? std::nullopt : influence_of(reading)) {
    reading.notes.influences.push_back(std::move(*influence));
  } else if (is_harmless || is_admission_policy(object)) {
    const bool is_enforced = object.is("", "Namespace") && reading.survey.security_levels.contains(object.origin.name);
    if (!is_enforced && !(reading.survey.is_self_contained && referent_given_by(object))) ++counts_[object.origin.kind];
  } else if (!is_accepted(object.origin, reading.survey.acceptances)) {
    reading.ignore_object(is_modelled_kind(object.origin.kind) ? "its apiVersion is " + object.api_version : "");
  }
}

void OtherKinds::report(Notes& notes) const {
  std::vector<std::string> counts;
  for (const auto& [kind, count] : counts_) counts.push_back(fmt::format("{} {}", count, kind));
  if (!counts.empty()) notes.assumptions.push_back(kHarmlessKinds + join(counts) + ".");
}

}  // namespace kr::kube
