// Small manifests, and the verdicts on them.
#pragma once

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support {

// `spec` and `pod` are members of flow mappings, each with a comma after it.
struct AppText {
  std::string kind = "Deployment";
  std::string name = "web";
  int replicas = 2;
  std::string image = "app:1";
  std::string spec{};
  std::string pod{};
  std::string container{};

  [[nodiscard]] std::string text() const {
    return fmt::format(R"(---
apiVersion: apps/v1
kind: {0}
metadata: {{ name: {1} }}
spec: {{ {2} {3} selector: {{ matchLabels: {{ app: {1} }} }}, template: {{ metadata: {{ labels: {{ app: {1} }} }},
  spec: {{ {4} containers: [{{ {5} name: c, image: "{6}" }}] }} }} }}
)",
                       kind, name, kind == "DaemonSet" ? "" : fmt::format("replicas: {},", replicas), spec, pod,
                       container, image);
  }
};

inline std::string node_text(const std::string& name, const std::string& labels = "", const std::string& spec = "") {
  return fmt::format(R"(---
apiVersion: v1
kind: Node
metadata: {{ name: {0}, labels: {{ {1} kubernetes.io/hostname: {0} }} }}
spec: {{ {2} }}
status: {{ allocatable: {{ cpu: 2, memory: 8Gi, pods: 110 }} }}
)",
                     name, labels, spec);
}

inline std::string budget_text(const std::string& limit, const std::string& name = "web") {
  return fmt::format(R"(---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{ name: {} }}
spec: {{ {}, selector: {{ matchLabels: {{ app: web }} }} }}
)",
                     name, limit);
}

inline Json verdict_on(const std::string& manifests, const std::string& property, const std::string& options,
                       int status) {
  INFO(manifests << property << ' ' << options);
  const Words command = Words{"check", "-", "--remedies", "off", "--property", property} + split(options);
  return property_in(report_of(command, status, {.input = manifests}), property);
}

inline long times_taken(const Json& property, const std::string& action) {
  const Json steps = steps_of(property);
  return std::ranges::count_if(steps, [&](const Json& step) { return step.at("action") == action; });
}

inline std::string outcome_of(const Json& property) { return property.at("counterexample").at("outcome"); }

}  // namespace support
