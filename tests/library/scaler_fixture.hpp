// Manifests for the controllers that scale and rebalance.
#pragma once

#include "library/fixture.hpp"

namespace support {

inline std::string cpu_request(const std::string& cpu) { return "resources: { requests: { cpu: " + cpu + " } },"; }

// With another place in the text for what `AppText` has no field for.
inline std::string annotated(std::string app, const std::string& annotations) {
  const std::string labels = "metadata: { labels:";
  return app.replace(app.find(labels), labels.size(), "metadata: { annotations: { " + annotations + " }, labels:");
}

// `arguments` are the items of a flow sequence.
inline std::string program_text(const std::string& program, const std::string& arguments, int replicas = 1) {
  return AppText{.name = "controller",
                 .replicas = replicas,
                 .image = program + ":v1.34.0",
                 .container = "args: [" + arguments + "],"}
      .text();
}

}  // namespace support
