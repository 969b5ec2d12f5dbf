#include "kube/objects/validation.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/units.hpp"

namespace kr::kube {

bool is_modelled_kind(const std::string& kind) {
  static const std::set<std::string> kinds{
      "CronJob",    "DaemonSet", "Deployment",          "Job",        "KubeletConfiguration",
      "Node",       "Pod",       "PodDisruptionBudget", "ReplicaSet", "ReplicationController",
      "StatefulSet"};
  return kinds.contains(kind);
}

void validate(const Reading& reading) {
  static const std::map<std::string, std::int64_t> removed_in{
      {"extensions/v1beta1", release(1, 16)}, {"apps/v1beta1", release(1, 16)},  {"apps/v1beta2", release(1, 16)},
      {"batch/v2alpha1", release(1, 21)},     {"batch/v1beta1", release(1, 25)}, {"policy/v1beta1", release(1, 25)}};
  const Object& object = reading.object;
  const auto removal = removed_in.find(object.api_version);
  if (removal == removed_in.end() || reading.kubernetes < removal->second || !is_modelled_kind(object.origin.kind))
    return;
  reading.warn(
      object.root["apiVersion"].span(),
      fmt::format("Kubernetes has not served {} since {}, so it is read with that version's defaults; use {}/v1",
                  object.api_version, format_release(removal->second), object.group));
}

}  // namespace kr::kube
