#include "kube/objects/validation/immutable_fields.hpp"

#include <map>

#include "kube/objects/doubts/other_kinds.hpp"

namespace kr::kube {
namespace {

// What it means that one side leaves the field out.
enum class Omission : std::uint8_t {
  Counts,     // It has its default.
  MayBeSet,   // Likewise, but it can be given a value once.
  KeepsValue  // The server supplies one, and keeps to it.
};

struct Fixed {
  const char* key;
  Omission omission = Omission::Counts;
  const char* usual = "";
};

struct FixedFields {
  std::vector<Fixed> of_spec{};
  std::vector<Fixed> at_the_top{};
};

FixedFields fixed_fields_of(const Object& before) {
  using enum Omission;
  static const Fixed selector{"selector", KeepsValue};
  static const Fixed mode{"volumeMode", Counts, "Filesystem"};
  static const std::map<std::string, FixedFields> by_kind{
      {"Deployment", {{selector}}},
      {"ReplicaSet", {{selector}}},
      {"DaemonSet", {{selector}}},
      {"StatefulSet", {{selector, {"serviceName"}, {"volumeClaimTemplates"}}}},
      {"Job", {{selector, {"completionMode", Counts, "NonIndexed"}, {"podFailurePolicy"}}}},
      {"Service", {{Fixed{"clusterIP", KeepsValue}}}},
      {"ResourceQuota", {{Fixed{"scopes"}}}},
      {"PersistentVolumeClaim",
       {{{"accessModes"}, {"selector"}, {"storageClassName", MayBeSet}, mode, {"volumeName", MayBeSet}}}},
      {"PersistentVolume", {{{"nodeAffinity", MayBeSet}, mode}}},
      {"StorageClass",
       {{},
        {{"parameters"},
         {"provisioner"},
         {"reclaimPolicy", Counts, "Delete"},
         {"volumeBindingMode", Counts, "Immediate"}}}},
      {"PriorityClass", {{}, {{"preemptionPolicy", Counts, "PreemptLowerPriority"}, {"value", Counts, "0"}}}},
      {"RoleBinding", {{}, {Fixed{"roleRef"}}}},
      {"ClusterRoleBinding", {{}, {Fixed{"roleRef"}}}},
      {"Secret", {{}, {Fixed{"type", Counts, "Opaque"}}}},
      {"ConfigMap", {}}};
  const auto found = by_kind.find(before.origin.kind);
  if (found == by_kind.end() || !is_built_in(before.group)) return {};
  FixedFields fixed = found->second;
  if (before.root["immutable"].boolean())
    fixed.at_the_top.insert(fixed.at_the_top.end(),
                            {{"immutable"}, {"data"}, {"binaryData"}, {"stringData", KeepsValue}});
  // A dump spells out the defaults inside these.
  if (before.is("batch", "Job") && !before.is_stamped()) fixed.of_spec.push_back({"template"});
  if (before.is("", "PersistentVolume") && !before.is_stamped())
    fixed.of_spec.insert(fixed.of_spec.end(), {{"csi"}, {"hostPath"}, {"local"}, {"nfs"}});
  return fixed;
}

// A dump spells out the volumeMode and the status of a claim template. Nothing else in one has a default.
bool ask_for_the_same(const Field& old_templates, const Field& templates) {
  const auto are_alike = [](const Field& old, const Field& claim) {
    const auto agrees = [&](const char* part, const char* key) {
      return (old[part][key].empty() && claim[part][key].empty()) || old[part][key].same_as(claim[part][key]);
    };
    const auto mode = [](const Field& of) { return of["spec"]["volumeMode"].text("Filesystem"); };
    const auto size = [](const Field& of) { return read_resources(of["spec"]["resources"]["requests"]); };
    return agrees("metadata", "name") && agrees("metadata", "labels") && agrees("metadata", "annotations") &&
           agrees("spec", "storageClassName") && agrees("spec", "accessModes") && agrees("spec", "selector") &&
           size(old) == size(claim) && mode(old) == mode(claim);
  };
  return std::ranges::equal(old_templates.items(), templates.items(), are_alike);
}

// What a dump has and the manifest lacks may well be the server's own, which kubectl leaves alone.
bool differs(const Fixed& fixed, const Field& old, const Field& field, const Object& before) {
  if (old.empty() && (field.empty() || fixed.omission != Omission::Counts)) return false;
  const std::string_view key = fixed.key;
  if (key == "volumeClaimTemplates") return !ask_for_the_same(old, field);
  if (field.empty() && (before.is_stamped() || fixed.omission == Omission::KeepsValue)) return false;
  if (old.empty() || field.empty()) {
    const Field& given = old.empty() ? field : old;
    return !given.is_scalar() || given.text() != fixed.usual;
  }
  if (key == "roleRef") return old["name"].text() != field["name"].text() || old["kind"].text() != field["kind"].text();
  return !old.same_as(field);
}

void refuse_if_changed(const Fixed& fixed, const Field& old_holder, const Field& holder, const Object& before) {
  const Field old = old_holder[fixed.key];
  if (!differs(fixed, old, holder[fixed.key], before)) return;
  refuse_update(before, holder[fixed.key], "is immutable, so Kubernetes would refuse this change",
                fmt::format("it differs from the one at {}; delete the {} first, or give it a new name",
                            place(old ? old.key_span() : before.root.span()), before.origin.kind));
}

Field size_of_claim(const Object& claim) { return claim.root["spec"]["resources"]["requests"]["storage"]; }

bool is_smaller(const Field& size, const Field& other) {
  return size && other && read_quantity(size, 0) < read_quantity(other, 0);
}

}  // namespace

void refuse_update(const Object& object, const Field& field, std::string_view complaint, std::string hint) {
  try {
    field.fail("bad-event", complaint, std::move(hint));
  } catch (const InputError& error) {
    throw RefusedUpdate(error, {placed_at(field.key_span(), object.origin), field.path(), {}});
  }
}

void check_immutable_fields(const Object& before, const Reading& reading) {
  const Field& root = reading.object.root;
  const FixedFields fixed = fixed_fields_of(before);
  for (const Fixed& each : fixed.of_spec) refuse_if_changed(each, before.root["spec"], root["spec"], before);
  for (const Fixed& each : fixed.at_the_top) refuse_if_changed(each, before.root, root, before);
  if (before.is("", "ReplicationController") &&
      differs({"selector", Omission::KeepsValue}, before.root["spec"]["selector"], root["spec"]["selector"], before))
    reading.doubt(root["spec"]["selector"].key_span(), "a new selector is not modelled");
  if (before.is("", "Service") && root["spec"]["clusterIP"].text() == "None" &&
      before.root["spec"]["clusterIP"].empty() && before.root["spec"]["type"].text() != "ExternalName")
    refuse_update(before, root["spec"]["clusterIP"], "is immutable, and the Service has been given an address");
  if (before.is("", "PersistentVolumeClaim") && is_smaller(size_of_claim(reading.object), size_of_claim(before)))
    refuse_update(before, size_of_claim(reading.object), "cannot shrink, so Kubernetes would refuse this change");
}

void refuse_growth(const Object& before, const Object& claim) {
  if (!is_smaller(size_of_claim(before), size_of_claim(claim))) return;
  refuse_update(claim, size_of_claim(claim), "cannot grow, so Kubernetes would refuse this change",
                "that takes a StorageClass with allowVolumeExpansion: true");
}

}  // namespace kr::kube
