// What the tests of volumes, Services, guards, probes and hooks share.
#pragma once

#include "library/fixture.hpp"

namespace support {

// `annotations` are members of a flow mapping.
inline std::string with_annotations(std::string object, const std::string& annotations) {
  const std::string opening = "metadata: { ";
  return object.insert(object.find(opening) + opening.size(), fmt::format("annotations: {{ {} }}, ", annotations));
}

inline std::string service_for(const std::string& app, const std::string& spec = "") {
  return fmt::format(R"(---
apiVersion: v1
kind: Service
metadata: {{ name: {0} }}
spec: {{ {1} selector: {{ app: {0} }}, ports: [{{ port: 80 }}] }}
)",
                     app, spec);
}

// The counterexample's sentences, one a line.
inline std::string story_in(const Json& property) {
  std::string story;
  for (const Json& step : steps_of(property)) story += step.at("text").get<std::string>() + "\n";
  return story;
}

inline Json states_to_check(const std::string& manifests, const std::string& options) {
  const Json stats = report_of(Words{"check", "-"} + split(options), 0, {.input = manifests}).at("stats");
  return stats.at("states");
}

}  // namespace support
