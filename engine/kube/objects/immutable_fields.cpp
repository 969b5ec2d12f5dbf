#include "kube/objects/immutable_fields.hpp"

#include <map>

#include "kube/objects/other_kinds.hpp"

namespace kr::kube {
namespace {

struct FixedFields {
  std::vector<const char*> of_spec{};
  std::vector<const char*> at_the_top{};
};

FixedFields fixed_fields_of(const Object& before) {
  static const std::map<std::string, FixedFields> by_kind{
      {"Deployment", {{"selector"}}},
      {"ReplicaSet", {{"selector"}}},
      {"DaemonSet", {{"selector"}}},
      {"StatefulSet", {{"selector", "serviceName", "volumeClaimTemplates"}}},
      {"Service", {{"clusterIP"}}},
      {"PersistentVolumeClaim", {{"accessModes", "selector", "storageClassName", "volumeMode", "volumeName"}}},
      {"PersistentVolume", {{"nodeAffinity", "volumeMode"}}},
      {"StorageClass", {{}, {"parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"}}},
      {"PriorityClass", {{}, {"preemptionPolicy", "value"}}},
      {"RoleBinding", {{}, {"roleRef"}}},
      {"ClusterRoleBinding", {{}, {"roleRef"}}},
      {"Secret", {{}, {"type"}}},
      {"ConfigMap", {}}};
  const auto found = by_kind.find(before.origin.kind);
  if (found == by_kind.end() || !is_built_in(before.group)) return {};
  FixedFields fixed = found->second;
  if (before.root["immutable"].boolean())
    fixed.at_the_top.insert(fixed.at_the_top.end(), {"immutable", "data", "binaryData", "stringData"});
  return fixed;
}

// A dump spells out the defaults of a claim template, so only what each gives is compared.
bool ask_for_the_same(const Field& old_templates, const Field& templates) {
  const auto are_alike = [](const Field& old, const Field& claim) {
    const auto agrees = [&](const char* key) {
      return !old["spec"][key] || !claim["spec"][key] || old["spec"][key].same_as(claim["spec"][key]);
    };
    const auto size = [](const Field& of) { return read_resources(of["spec"]["resources"]["requests"]); };
    return old["metadata"]["name"].text() == claim["metadata"]["name"].text() && size(old) == size(claim) &&
           agrees("storageClassName") && agrees("accessModes");
  };
  return std::ranges::equal(old_templates.items(), templates.items(), are_alike);
}

// A field that either leaves out has a default, or keeps its value.
bool differs(const Field& old, const Field& field) {
  if (old.empty() || field.empty()) return false;
  if (field.key() == "roleRef")
    return old["name"].text() != field["name"].text() || old["kind"].text() != field["kind"].text();
  return field.key() == "volumeClaimTemplates" ? !ask_for_the_same(old, field) : !old.same_as(field);
}

void refuse_if_changed(const Field& old, const Field& field, const Object& before) {
  if (!differs(old, field)) return;
  field.fail("bad-event", "is immutable, so Kubernetes would refuse this change",
             fmt::format("it differs from the one at {}; delete the {} first, or give it a new name",
                         place(old.key_span()), before.origin.kind));
}

}  // namespace

void check_immutable_fields(const Object& before, const Reading& reading) {
  const Field& root = reading.object.root;
  const FixedFields fixed = fixed_fields_of(before);
  for (const char* key : fixed.of_spec) refuse_if_changed(before.root["spec"][key], root["spec"][key], before);
  for (const char* key : fixed.at_the_top) refuse_if_changed(before.root[key], root[key], before);
  if (before.is("", "ReplicationController") && differs(before.root["spec"]["selector"], root["spec"]["selector"]))
    reading.doubt(root["spec"]["selector"].key_span(), "a new selector is not modelled");
  if (before.is("apps", "StatefulSet") &&
      before.root["spec"]["volumeClaimTemplates"].empty() != root["spec"]["volumeClaimTemplates"].empty())
    root["spec"].fail("bad-event", "cannot gain or lose volumeClaimTemplates, so Kubernetes would refuse this change");
  if (before.is("", "PersistentVolumeClaim")) {
    const auto size = [](const Field& claim) { return claim["spec"]["resources"]["requests"]["storage"]; };
    if (size(before.root) && size(root) && read_quantity(size(root), 0) < read_quantity(size(before.root), 0))
      size(root).fail("bad-event", "cannot shrink, so Kubernetes would refuse this change");
  }
}

}  // namespace kr::kube
