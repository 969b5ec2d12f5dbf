#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "kube/objects/workloads/template_annotation.hpp"
#include "kube/resources/operator_model.hpp"

namespace kr::kube {
namespace {

using Json = nlohmann::json;

// A model that handles claims and makes none can only mean those of its StatefulSets.
bool wants_claims(const operators::Census& census) {
  const auto claims = census.slots.find("PersistentVolumeClaim");
  return claims != census.slots.end() && std::ranges::none_of(claims->second, &operators::Slot::is_created);
}

Json sketch_of(const std::string& kind, const operators::Slot& slot, const operators::Census& census, int room) {
  const Json labels{{"app", fmt::format("{}-{}", kind, slot.name).substr(0, 62) + "x"}};
  Json pod{{"containers", Json::array({{{"name", "main"}, {"image", "unspecified:1"}}})}};
  Json spec = pod;
  int copies = 1;
  if (kind == "Job") {
    pod["restartPolicy"] = "Never";
    spec = {{"template", {{"spec", pod}}}};
    copies = room;
  } else if (kind != "Pod") {
    spec = {{"replicas", room},
            {"selector", {{"matchLabels", labels}}},
            {"template", {{"metadata", {{"labels", labels}}}, {"spec", pod}}}};
    copies = census.mentioned.contains("template") ? room : 1;
  }
  if (kind == "StatefulSet" && wants_claims(census)) {
    spec["volumeClaimTemplates"] = Json::array(
        {{{"metadata", {{"name", "data"}}},
          {"spec", {{"accessModes", {"ReadWriteMany"}}, {"resources", {{"requests", {{"storage", "1Gi"}}}}}}}}});
  }
  return {{"apiVersion", kind == "Pod"   ? "v1"
                         : kind == "Job" ? "batch/v1"
                                         : "apps/v1"},
          {"kind", kind},
          {"metadata",
           {{"name", slot.name},
            {"namespace", slot.name_space},
            {"annotations", {{"kuberace/template", std::to_string(copies)}}}}},
          {"spec", spec}};
}

}  // namespace

std::vector<Field> sketches_for(const operators::Census& census, const operators::Setup& setup,
                                const std::vector<Field>& manifests) {
  for (const Object& object : read_objects(manifests)) {
    const auto slots = census.slots.find(object.origin.kind);
    const auto is_made = [&](const operators::Slot& slot) {
      return slot.is_created && slot.name == object.origin.name;
    };
    if (template_count(object) == 0 || (slots != census.slots.end() && std::ranges::any_of(slots->second, is_made)))
      continue;
    refuse("bad-value",
           fmt::format("kuberace/template has no effect: no reconciler creates a {} {}", object.origin.kind,
                       object.origin.name),
           object.root["metadata"]["annotations"].span(), "give it the name that the reconciler gives it");
  }
  std::string text;
  for (const auto& [kind, slots] : census.slots) {
    for (const operators::Slot& slot : slots) {
      const auto is_its_manifest = [&, &kind = kind](const operators::Given& given) {
        return given.kind == kind && given.name == slot.name;
      };
      if (is_workload_kind(kind) && slot.is_created && std::ranges::none_of(setup.givens, is_its_manifest))
        text += "---\n" +
                sketch_of(kind, slot, census, setup.room).dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
    }
  }
  return documents_in({"<what the model creates>", text});
}

}  // namespace kr::kube
