// Apps and the fields that tie them together, for the tests of slots, made-up nodes, slices and max_replicas.
#pragma once

#include "kube/fixture.hpp"
#include "kube/objects/pods/placement.hpp"

namespace kr::kube::testing::bundles {

// Its pods have the label app: NAME. As in fixture.hpp, extra fields are in flow style and end with a comma.
inline std::string app(const std::string& kind, const std::string& name, const std::string& fields,
                       const std::string& pod_fields = {}) {
  return object("apps/v1", kind, name,
                fmt::format("spec: {{{0} selector: {{matchLabels: {{app: {1}}}}}, "
                            "template: {{metadata: {{labels: {{app: {1}, tier: all}}}}, {2}}}}}",
                            fields, name, pod_spec(pod_fields)));
}

inline std::string replicated(const std::string& name, std::int64_t replicas, const std::string& pod_fields = {},
                              const std::string& fields = {}) {
  return app("Deployment", name, fmt::format("replicas: {}, {}", replicas, fields), pod_fields);
}

inline std::string guarded(const std::string& name, const std::string& amount, const std::string& label = {}) {
  return object(
      "policy/v1", "PodDisruptionBudget", name,
      fmt::format("spec: {{{}, selector: {{matchLabels: {{{}}}}}}}", amount, label.empty() ? "app: " + name : label));
}

inline std::string term(const std::string& side, const std::string& name, const std::string& key = kHostnameLabel) {
  return fmt::format(
      "{}: {{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: {}, "
      "labelSelector: {{matchLabels: {{app: {}}}}}}}]}},",
      side, key, name);
}

inline std::string avoiding(const std::string& name, const std::string& key = kHostnameLabel) {
  return "affinity: {" + term("podAntiAffinity", name, key) + "},";
}

inline std::string following(const std::string& name, const std::string& key = kHostnameLabel) {
  return "affinity: {" + term("podAffinity", name, key) + "},";
}

inline std::string spreading(const std::string& name, const std::string& key, const std::string& fields = {}) {
  return fmt::format(
      "topologySpreadConstraints: [{{{} maxSkew: 1, topologyKey: {}, whenUnsatisfiable: DoNotSchedule, "
      "labelSelector: {{matchLabels: {{app: {}}}}}}}],",
      fields, key, name);
}

inline std::string on_port(int port) {
  return fmt::format("containers: [{{name: main, ports: [{{containerPort: 80, hostPort: {}}}]}}],", port);
}

inline std::string running(const std::string& image) { return "containers: [{name: main, image: " + image + "}],"; }

// n1, n2 and so on, each with 2 CPUs, in `zones` zones by turns.
inline std::string fleet(std::int64_t count, std::int64_t zones = 1) {
  std::string text;
  for (std::int64_t i = 1; i <= count; ++i) {
    text +=
        object("v1", "Node",
               fmt::format("n{0}, labels: {{kubernetes.io/hostname: n{0}, zone: z{1}, serial: s{0}}}", i, i % zones),
               fmt::format("status: {{allocatable: {{cpu: 2, memory: {}Mi, pods: 110}}}}", 8000 + i));
  }
  return text;
}

inline Request at_three(Request request = {}) {
  request.settings["max_replicas"] = {"3"};
  return request;
}

// With an event that applies `update`.
inline Subject load_with_update(const std::string& text, const std::string& update, Request request = {}) {
  Folder folder;
  request.events.push_back("apply:" + folder.write("update.yaml", update));
  return load_text(text, at_three(request));
}

}  // namespace kr::kube::testing::bundles
