// Small designs for the gate to judge.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "support/program.hpp"

namespace designs {

// A node with 4 CPUs, and a Deployment for each name and request.
inline std::string cluster(const std::vector<std::pair<std::string, std::string>>& requests) {
  std::string text =
      "apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}\n";
  for (const auto& [name, cpu] : requests) {
    text += fmt::format(R"(---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {0}}}
spec:
  selector: {{matchLabels: {{app: {0}}}}}
  template:
    metadata: {{labels: {{app: {0}}}}}
    spec: {{containers: [{{name: c, image: c, resources: {{requests: {{cpu: {1}}}}}}}]}}
)",
                        name, cpu);
  }
  return text;
}

// A Deployment called web. `spec` and `pod` are further fields, each with a comma after it.
inline std::string web(const std::string& spec, const std::string& pod = "", const std::string& container = "") {
  return fmt::format(R"(---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec: {{{} selector: {{matchLabels: {{app: web}}}},
  template: {{metadata: {{labels: {{app: web}}}}, spec: {{{} containers: [{{{} name: c, image: c}}]}}}}}}
)",
                     spec, pod, container);
}

inline std::string object(const std::string& version, const std::string& kind, const std::string& name,
                          const std::string& rest = "") {
  return fmt::format("---\napiVersion: {}\nkind: {}\nmetadata: {{name: {}}}\n{}\n", version, kind, name, rest);
}

inline std::string gate_case(const std::string& name) { return SOURCE_ROOT "/tests/gate/cases/" + name; }

// Two causes of one finding: web never has its four pods Ready.
inline std::string short_of_quota(int pods) {
  return web("replicas: 4,") + object("v1", "ResourceQuota", "q", fmt::format("spec: {{hard: {{pods: {}}}}}", pods));
}
inline std::string never_ready() {
  return web("replicas: 4,", "", "ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: nope}},");
}

// "broken no_pod_on_deleted_node etl", once each, for all that did not simply go on holding.
inline support::Words changes_in(const support::Json& report) {
  support::Words changes;
  for (const support::Json& variant : report.at("variants")) {
    for (const support::Json& change : variant.at("changes")) {
      const support::Json& blamed = change.at("object");
      const std::string text = change.at("change").get<std::string>() + ' ' + change.at("property").get<std::string>() +
                               (blamed.is_null() ? "" : ' ' + blamed.at("name").get<std::string>());
      if (change.at("change") != "unchanged" && std::ranges::count(changes, text) == 0) changes.push_back(text);
    }
  }
  return changes;
}

inline std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  REQUIRE(text.find(old_part) != std::string::npos);
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace designs
