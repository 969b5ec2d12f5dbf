// Candidates for pods that a Pod Security level refuses. They know no level's rules, and ask admission instead.
#include <algorithm>

#include "kube/objects/pods/pod_security.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

std::string objection_after(const Patch& patch, const Patient& patient, const SecurityLevel& level) {
  Object changed = patient.root.object();
  changed.root = patched({changed.root}, patch).front();
  const Survey survey{.security_levels = {{changed.origin.name_space, level}}};
  Notes unheard;
  const Spot pod = pod_template_in(Spot(changed));
  return security_objection(pod.field(), patient.inventory.pod(pod),
                            {changed, patient.inventory.cluster().kubernetes, unheard, {}, survey});
}

void remove_each(const Spot& mapping, std::initializer_list<const char*> keys, Patch& patch) {
  for (const char* key : keys) {
    if (const Spot field = mapping[key]) patch.push_back(removal(field));
  }
}

// More than any level asks for.
Patch every_precaution(const Spot& pod_spec) {
  Patch patch;
  const Spot of_pod = pod_spec["securityContext"];
  const auto strip = [&](const Spot& context) {
    remove_each(
        context,
        {"privileged", "procMount", "runAsUser", "appArmorProfile", "seLinuxOptions", "sysctls", "windowsOptions"},
        patch);
  };
  remove_each(pod_spec, {"hostNetwork", "hostPID", "hostIPC"}, patch);
  strip(of_pod);
  patch.push_back(setting(of_pod["runAsNonRoot"], yaml_boolean(true)));
  patch.push_back(setting(of_pod["seccompProfile"], yaml_mapping({{"type", yaml_text("RuntimeDefault")}})));
  for (const Spot& container : containers_in(pod_spec)) {
    const Spot context = container["securityContext"];
    strip(context);
    remove_each(context, {"runAsNonRoot", "seccompProfile"}, patch);
    remove_each(context["capabilities"], {"add"}, patch);
    for (const Spot& port : container["ports"].items()) remove_each(port, {"hostPort"}, patch);
    patch.push_back(setting(context["allowPrivilegeEscalation"], yaml_boolean(false)));
    patch.push_back(setting(context["capabilities"]["drop"], yaml_list({yaml_text("ALL")})));
  }
  for (const Spot& volume : pod_spec["volumes"].items()) patch.push_back(removal(volume));
  return patch;
}

// Those that admission misses. What a container has goes first, so that its own good value stays.
Patch needed_precautions(const Patient& patient, const SecurityLevel& level) {
  Patch patch = every_precaution(patient.pod_spec);
  const std::string at_best = objection_after(patch, patient, level);
  for (size_t index = patch.size(); index-- > 0;) {
    Patch without = patch;
    without.erase(without.begin() + static_cast<std::ptrdiff_t>(index));
    if (objection_after(without, patient, level) == at_best) patch = std::move(without);
  }
  return patch;
}

}  // namespace

Candidates meet_security_level(const Patient& patient) {
  Candidates candidates;
  for (const Spot& name_space : patient.inventory.of_kind("Namespace")) {
    if (name_space.object().origin.name != patient.origin().name_space) continue;
    const std::optional<SecurityLevel> level = read_security_level(name_space.object());
    if (!level || objection_after({}, patient, *level).empty()) continue;
    const Spot label = name_space["metadata"]["labels"]["pod-security.kubernetes.io/enforce"];
    Candidate comply{"meet the Pod Security level " + level->name, needed_precautions(patient, *level), {label}};
    for (const Edit& edit : comply.patch) {
      if (edit.spot) comply.because.push_back(edit.spot);
    }
    // A pod cannot simply do without a volume.
    const auto is_of_a_volume = [](const Edit& edit) {
      return std::holds_alternative<size_t>(edit.spot.steps().back());
    };
    const bool can_comply = std::ranges::none_of(comply.patch, is_of_a_volume);
    const SecurityLevel baseline{level->origin, "baseline", level->version};
    const std::string lower = objection_after({}, patient, baseline).empty() ? baseline.name : "privileged";
    if (can_comply) candidates.push_back(comply);
    candidates.push_back({"enforce only the level " + lower, {setting(label, yaml_text(lower))}, comply.because});
  }
  return candidates;
}

}  // namespace kr::kube::usual
