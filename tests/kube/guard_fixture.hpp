// Builders for Services, quotas and webhooks, in the manner of fixture.hpp, and what the loader makes of a text.
#pragma once

#include "base/text.hpp"
#include "kube/bundles.hpp"
#include "kube/objects/cluster.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {

// For the pods with the label app: NAME.
inline std::string service(const std::string& name, const std::string& fields = "ports: [{port: 80}],") {
  return object("v1", "Service", name, fmt::format("spec: {{{} selector: {{app: {}}}}}", fields, name));
}

inline std::string quota(const std::string& hard, const std::string& fields = {}, const std::string& used = {}) {
  return object("v1", "ResourceQuota", used.empty() ? "room" : "room, uid: u",
                fmt::format("spec: {{{} hard: {{{}}}}}, status: {{used: {{{}}}}}", fields, hard, used));
}

// The Service "gate" serves it.
inline std::string webhook(const std::string& type, const std::string& group, const std::string& resource,
                           const std::string& fields = {}, const std::string& metadata = "it") {
  return object(
      "admissionregistration.k8s.io/v1", type + "WebhookConfiguration", metadata,
      fmt::format(
          "webhooks: [{{{} name: a.b.c, clientConfig: {{service: {{name: gate, namespace: default, port: 80}}}}, "
          "rules: [{{operations: [CREATE], apiGroups: ['{}'], apiVersions: [v1], resources: ['{}']}}]}}]",
          fields, group, resource));
}

// One of `replicated(owner, ...)`, as a dump has it.
inline std::string live_pod(const std::string& name, const std::string& kind, const std::string& owner,
                            const std::string& fields) {
  return pod(fmt::format("{0}, uid: {0}, labels: {{app: {1}, tier: all}}{2}", name, owner, owned_by(kind, owner)),
             fields, "status: {phase: Running},");
}

inline std::string replaced(std::string text, const std::string& old, const std::string& now) {
  return text.replace(text.find(old), old.size(), now);
}

// Gives the first object of the text these annotations.
inline std::string annotated(const std::string& text, const std::string& annotations) {
  return replaced(text, "metadata: {", "metadata: {annotations: {" + annotations + "}, ");
}

// The names of those workloads, in order.
inline std::string in_doubt(const Subject& subject) {
  std::set<std::string> names;
  for (const Doubt& doubt : subject.doubts) {
    for (const Origin& workload : doubt.workloads) names.insert(workload.name);
  }
  return join({names.begin(), names.end()}, " ");
}

inline std::string in_doubt(const std::string& text, const Request& request = {}) {
  return in_doubt(load_text(text, request));
}

// Of the last workload.
inline PodTemplate template_in(const std::string& text, const Request& request = {}) {
  return load_text(text, request).cluster->workloads.back().pod;
}

inline support::Json checked(const std::string& text, const std::string& options, int status) {
  support::Folder folder;
  using support::operator+;
  return support::report_of(support::Words{"check", folder.write("input.yaml", text)} + support::split(options),
                            status);
}

}  // namespace kr::kube::testing::bundles
