#include "kube/objects/validation/validation_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

#include "base/text.hpp"
#include "kube/objects/validation/validation_formats.hpp"

namespace kr::kube {
namespace {

// A kind's current version comes first.
constexpr std::array<ServedKind, 33> kServedKinds{{
    {"Pod", "v1"},
    {"Node", "v1"},
    {"Namespace", "v1"},
    {"ReplicationController", "v1"},
    {"Deployment", "apps/v1"},
    {"Deployment", "apps/v1beta2", 16},
    {"Deployment", "apps/v1beta1", 16, "BetaDeployment"},
    {"Deployment", "extensions/v1beta1", 16, "BetaDeployment"},
    {"ReplicaSet", "apps/v1"},
    {"ReplicaSet", "apps/v1beta2", 16},
    {"ReplicaSet", "extensions/v1beta1", 16},
    {"StatefulSet", "apps/v1"},
    {"StatefulSet", "apps/v1beta2", 16},
    {"StatefulSet", "apps/v1beta1", 16},
    {"DaemonSet", "apps/v1"},
    {"DaemonSet", "apps/v1beta2", 16},
    {"DaemonSet", "extensions/v1beta1", 16, "BetaDaemonSet"},
    {"Job", "batch/v1"},
    {"CronJob", "batch/v1"},
    {"CronJob", "batch/v1beta1", 25},
    {"CronJob", "batch/v2alpha1", 21},
    {"PodDisruptionBudget", "policy/v1"},
    {"PodDisruptionBudget", "policy/v1beta1", 25},
    {"HorizontalPodAutoscaler", "autoscaling/v2"},
    {"HorizontalPodAutoscaler", "autoscaling/v1", 0, "HpaV1"},
    {"HorizontalPodAutoscaler", "autoscaling/v2beta2", 26},
    {"HorizontalPodAutoscaler", "autoscaling/v2beta1", 25, "HpaV2beta1"},
    {"PriorityClass", "scheduling.k8s.io/v1"},
    {"PriorityClass", "scheduling.k8s.io/v1beta1", 22},
    {"PriorityClass", "scheduling.k8s.io/v1alpha1", 23},
    {"NodePool", "karpenter.sh/v1"},
    {"NodePool", "karpenter.sh/v1beta1"},
    {"KubeletConfiguration", "kubelet.config.k8s.io/v1beta1"},
}};

// The other kinds of the groups without a domain, to which Kubernetes adds no more.
const std::map<std::string, std::vector<std::string>>& other_kinds_by_group() {
  static const std::map<std::string, std::vector<std::string>> kinds{
      {"",
       {"Binding", "ComponentStatus", "ConfigMap", "Endpoints", "Event", "LimitRange", "PersistentVolume",
        "PersistentVolumeClaim", "PodTemplate", "ResourceQuota", "Secret", "Service", "ServiceAccount"}},
      {"apps", {"ControllerRevision"}},
      {"autoscaling", {"Scale"}},
      {"batch", {}},
      {"extensions", {"Ingress", "NetworkPolicy", "PodSecurityPolicy"}},
      {"policy", {"Eviction", "PodSecurityPolicy"}}};
  return kinds;
}

std::string_view api_group(std::string_view api_version) {
  const size_t slash = api_version.find('/');
  return api_version.substr(0, slash == std::string_view::npos ? 0 : slash);
}

// Anyone may have a StatefulSet or a Job of their own, but only in a domain of their own.
bool is_meant_for(std::string_view group, const ServedKind& served) {
  return group.find('.') == std::string_view::npos || group.ends_with(".k8s.io") ||
         group == api_group(served.api_version) || !format_named("subdomain")->accepts(group);
}

[[noreturn]] void refuse_kind(const Object& object, const char* key, std::string hint) {
  refuse("unknown-kind",
         fmt::format("no release serves the kind {} in the apiVersion {}", object.origin.kind, object.api_version),
         object.root[key].span(), std::move(hint));
}

// In a group that may gain kinds, only the likeness to a modelled one tells a slip from a novelty.
void check_kind_of_open_group(const Object& object, std::string_view group) {
  for (const ServedKind& served : kServedKinds) {
    const std::string& kind = object.origin.kind;
    if (!is_meant_for(group, served) || (group != api_group(served.api_version) && !boost::iequals(kind, served.kind)))
      continue;
    if (std::string hint = suggest(kind, {std::string(served.kind)}); !hint.empty())
      refuse_kind(object, "kind", std::move(hint));
  }
}

void check_kind_of_closed_group(const Object& object, const std::string& group) {
  const std::string& kind = object.origin.kind;
  std::vector<std::string> kinds = other_kinds_by_group().at(group);
  if (std::ranges::count(other_kinds_by_group().at(""), kind) > 0 && object.api_version != "v1")
    refuse_kind(object, "apiVersion", "use v1");
  if (std::ranges::count(kinds, kind) > 0 || kind.ends_with("List")) return;
  for (const ServedKind& served : kServedKinds) kinds.emplace_back(served.kind);
  std::string hint = suggest(kind, kinds);
  // Files that are not for the API server, such as a kubeconfig, say v1 too.
  if (!hint.empty() || !group.empty()) refuse_kind(object, "kind", std::move(hint));
}

}  // namespace

const ServedKind* current_version(std::string_view kind) {
  const auto* served = std::ranges::find(kServedKinds, kind, &ServedKind::kind);
  return served == kServedKinds.end() ? nullptr : served;
}

const ServedKind* served_kind(const Object& object) {
  for (const ServedKind& served : kServedKinds) {
    if (served.kind == object.origin.kind && served.api_version == object.api_version) return &served;
  }
  const std::string group(api_group(object.api_version));
  if (const ServedKind* current = current_version(object.origin.kind)) {
    if (is_meant_for(group, *current)) refuse_kind(object, "apiVersion", fmt::format("use {}", current->api_version));
  } else if (other_kinds_by_group().contains(group)) {
    check_kind_of_closed_group(object, group);
  } else {
    check_kind_of_open_group(object, group);
  }
  return nullptr;
}

}  // namespace kr::kube
