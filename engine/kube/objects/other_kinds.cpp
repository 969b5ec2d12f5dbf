#include "kube/objects/other_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "kube/objects/validation.hpp"

namespace kr::kube {
namespace {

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

bool leaves_pods_alone(const Object& object) {
  static const std::set<std::string> kinds{"APIService",
                                           "ClusterRole",
                                           "ClusterRoleBinding",
                                           "ConfigMap",
                                           "ControllerRevision",
                                           "CustomResourceDefinition",
                                           "EndpointSlice",
                                           "Endpoints",
                                           "Event",
                                           "Ingress",
                                           "IngressClass",
                                           "Lease",
                                           "Namespace",
                                           "NetworkPolicy",
                                           "Role",
                                           "RoleBinding",
                                           "Secret",
                                           "Service",
                                           "ServiceAccount"};
  return is_built_in(object.group) && kinds.contains(object.origin.kind);
}

// What follows from leaving it out. Empty if there is nothing in particular to say.
std::string consequence(const Object& object) {
  if (object.is("", "LimitRange")) return "pods get no default requests from it, and none is refused";
  if (object.is("", "ResourceQuota")) return "no pod is refused for want of quota";
  return {};
}

}  // namespace

bool is_custom_resource(const Reading& reading) {
  return reading.survey.has_models && !is_built_in(reading.object.group);
}

void add_custom_resource(const Reading& reading, Cluster& cluster) {
  reading.object.require_name();
  if (reading.object.root["metadata"]["deletionTimestamp"]) return reading.ignore_object("it is being deleted");
  cluster.customs.push_back({reading.object.origin, reading.applied_by});
}

void OtherKinds::add(const Reading& reading) {
  const Object& object = reading.object;
  if (object.is("scheduling.k8s.io", "PriorityClass")) return;  // The survey has read it.
  if (leaves_pods_alone(object)) {
    const auto [batch, is_new] = batch_of_.emplace(std::pair(object.origin.file, object.origin.kind), batches_.size());
    if (is_new) batches_.emplace_back();
    batches_[batch->second].push_back(object.origin);
  } else if (is_modelled_kind(object.origin.kind)) {
    reading.ignore_object("its apiVersion is " + object.api_version);
  } else if (const std::string follows = consequence(object); !follows.empty()) {
    reading.ignore(object.root.span(), "not modelled, so " + follows);
  } else {
    reading.ignore_object();
  }
}

void OtherKinds::report(Notes& notes) const {
  for (const std::vector<Origin>& batch : batches_) {
    Origin first = batch.front();
    if (batch.size() > 1) first.name += fmt::format(" and {} more", batch.size() - 1);
    notes.ignored.push_back(remark_on(first, "not modelled"));
  }
}

}  // namespace kr::kube
