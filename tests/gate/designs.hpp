// Small designs for the gate to judge.
#pragma once

#include <fmt/core.h>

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

inline std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  REQUIRE(text.find(old_part) != std::string::npos);
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace designs
