// Builders for apps and budgets, in the manner of fixture.hpp.
#pragma once

#include "fixture.hpp"

namespace kr::kube::testing {

// Its pods have the label app=NAME.
inline std::string app_manifest(const std::string& kind, const std::string& metadata, const std::string& fields = {},
                                const std::string& pod_fields = {}, const std::string& rest = {}) {
  const std::string labels = "{app: " + metadata.substr(0, metadata.find(',')) + "}";
  return object("apps/v1", kind, metadata,
                fmt::format("{} spec: {{{} selector: {{matchLabels: {}}}, template: {{metadata: {{labels: {}}}, {}}}}}",
                            rest, fields, labels, labels, pod_spec(pod_fields)));
}

inline std::string budget_manifest(const std::string& metadata, const std::string& fields,
                                   const std::string& selector = "{}", const std::string& version = "policy/v1") {
  return object(version, "PodDisruptionBudget", metadata, fmt::format("spec: {{{} selector: {}}}", fields, selector));
}

inline std::string with_image(const std::string& image) { return "containers: [{image: '" + image + "'}],"; }

// The positions in a set.
inline Numbers members(const View& set) {
  Numbers found;
  for (size_t i = 0; !set.is_none() && i < set.size(); ++i) {
    if (set[i].flag()) found.push_back(static_cast<std::int64_t>(i));
  }
  return found;
}

}  // namespace kr::kube::testing
