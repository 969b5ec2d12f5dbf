// Candidates for pods that need another object, which is missing or comes too late in its release.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.hpp"
#include "kube/objects/pods/pod_references.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

constexpr const char* kHelmHook = "helm.sh/hook";
constexpr const char* kArgoHook = "argocd.argoproj.io/hook";
constexpr const char* kArgoWave = "argocd.argoproj.io/sync-wave";

// Where an object's annotations put it in its release.
struct Slot {
  explicit Slot(const Spot& object)
      : annotations(object["metadata"]["annotations"]),
        hook(annotations[annotations[kArgoHook] ? kArgoHook : kHelmHook]),
        is_argos(annotations[kArgoHook] || annotations[kArgoWave]),
        weight(annotations[is_argos ? kArgoWave : "helm.sh/hook-weight"]) {}

  [[nodiscard]] int phase() const {
    const std::string text = hook->text();
    if (text.find("pre-") != std::string::npos || text.find("PreSync") != std::string::npos) return -1;
    return text.find("post-") != std::string::npos || text.find("PostSync") != std::string::npos ? 1 : 0;
  }
  [[nodiscard]] std::int64_t rank() const { return parse_integer(weight->text()).value_or(0); }

  Spot annotations;
  Spot hook;
  bool is_argos;
  Spot weight;
};

Edit moving(const Slot& slot, bool earlier) {
  std::string text = slot.hook->text();
  for (const auto& [before, after] : {std::pair("pre-", "post-"), std::pair("PreSync", "PostSync")})
    boost::replace_all(text, earlier ? after : before, earlier ? before : after);
  return setting(slot.hook, yaml_text(text));
}

Candidates reorderings(const Patient& patient, const Spot& provider, const Spot& reference) {
  const Slot own(patient.root);
  const Slot its(provider);
  const Origin& origin = provider.object().origin;
  const std::string name = origin.kind + " " + origin.name;
  Candidate sooner{
      fmt::format("have it come before {} {}", patient.origin().kind, patient.origin().name), {}, {reference}};
  const Edit lighter =
      setting(own.is_argos ? its.annotations[kArgoWave] : its.weight, yaml_text(std::to_string(own.rank() - 1)));
  if (its.phase() < own.phase()) return {};
  if (its.phase() == own.phase()) {
    if (its.rank() >= own.rank() && (own.hook || its.is_argos || own.is_argos)) sooner.patch = {lighter};
  } else if (own.phase() == 0) {
    sooner.patch = {moving(its, true)};
  } else if (is_workload_kind(origin.kind) && origin.kind != "Job") {
    // An app that is a hook would be outside its release.
    return {{"run it only after " + name, {moving(own, false)}, {reference}}};
  } else {
    sooner.patch = {setting(its.annotations[own.hook->key()], own.hook->value()), lighter};
  }
  return {sooner};
}

using Reference = PodReference<Spot>;

std::vector<Reference> references_in(const Spot& spec) {
  std::vector<Reference> all = needed_to_start(spec, containers_in(spec));
  add_unless_optional("ServiceAccount", spec, spec["serviceAccountName"] ? "serviceAccountName" : "serviceAccount",
                      all);
  add_unless_optional("PriorityClass", spec, "priorityClassName", all);
  for (const Spot& volume : spec["volumes"].items())
    add_unless_optional("PersistentVolumeClaim", volume["persistentVolumeClaim"], "claimName", all);
  return all;
}

// The loader tells of only the first that a pod cannot have.
bool is_told_of(const Reference& reference, const Patient& patient) {
  const bool is_claim = reference.kind == "PersistentVolumeClaim";
  const std::string name = reference.name->text();
  const std::string mention = fmt::format("its {} {} ", is_claim ? "claim" : reference.kind, name);
  const auto is_missing = [&](size_t index) {
    const Claim& claim = patient.inventory.cluster().claims[index];
    return claim.origin.name == name && !claim.obstacle.empty() && patient.inventory.versions(claim.origin).empty();
  };
  return std::ranges::any_of(patient.workloads(), [&](const Workload* own) {
    return own->pod.refusal.starts_with(mention) || own->pod.start_obstacle.starts_with(mention) ||
           (is_claim && std::ranges::any_of(own->claims, is_missing));
  });
}

std::vector<Spot> peers_of(const Reference& reference, const Patient& patient) {
  std::vector<Spot> peers = patient.inventory.of_kind(reference.kind);
  std::erase_if(peers, [&](const Spot& peer) {
    return reference.kind != "PriorityClass" && peer.object().origin.name_space != patient.origin().name_space;
  });
  return peers;
}

std::optional<Spot> object_for(const Reference& reference, const Patient& patient) {
  for (const Spot& peer : peers_of(reference, patient)) {
    if (peer.object().origin.name == reference.name->text()) return peer;
  }
  return {};
}

bool comes_by_itself(const Reference& reference, const Patient& patient) {
  const std::string name = reference.name->text();
  if (is_in_every_namespace(reference.kind, name)) return true;
  if (reference.kind == "PriorityClass") return is_built_in_priority_class(name);
  const Identity wanted{reference.kind, patient.origin().name_space, name};
  return std::ranges::any_of(Words{"Certificate", "ExternalSecret", "SealedSecret"}, [&](std::string_view kind) {
    return std::ranges::any_of(patient.inventory.of_kind(kind),
                               [&](const Spot& maker) { return referent_given_by(maker.object()) == wanted; });
  });
}

// The least that will do. What it holds is for the user to say.
Edit stand_in_for(const Reference& reference, const Patient& patient) {
  const bool is_class = reference.kind == "PriorityClass";
  Entries entries;
  if (is_class) entries.emplace_back("value", yaml_number(0));
  if (reference.kind == "PersistentVolumeClaim") {
    const char* mode = patient.replicas() > 1 || patient.rolls_out() ? "ReadWriteMany" : "ReadWriteOnce";
    entries.emplace_back(
        "spec", yaml_mapping({{"accessModes", yaml_list({yaml_text(mode)})},
                              {"resources", yaml_mapping({{"requests", yaml_labels({{"storage", "1Gi"}})}})}}));
  }
  return addition(patient.root.object(), is_class ? "scheduling.k8s.io/v1" : "v1", reference.kind,
                  reference.name->text(), std::move(entries));
}

std::optional<Edit> respelling(const Reference& reference, const Patient& patient) {
  for (const Spot& peer : peers_of(reference, patient)) {
    const std::string& name = peer.object().origin.name;
    if (!suggest(reference.name->text(), {name}).empty()) return setting(reference.name, yaml_text(name));
  }
  return {};
}

// Their values are never cited, and these have none.
void add_missing_keys(const Reference& reference, const Spot& object, Candidate& candidate) {
  const std::vector stores{object["data"], object["stringData"], object["binaryData"]};
  if (std::ranges::all_of(stores, [](const Spot& store) { return store->empty(); })) return;
  for (const Spot& key : reference.keys) {
    const auto has_it = [&](const Spot& store) { return store[key->text()]->type() != Field::Type::Missing; };
    if (std::ranges::any_of(stores, has_it)) continue;
    candidate.because.push_back(key);
    candidate.patch.push_back(setting(object["data"][key->text()], yaml_text("")));
  }
}

Candidates retimings(const Patient& patient, const Spot& object, const Spot& reference) {
  Candidates candidates = reorderings(patient, object, reference);
  const Spot policy = object["metadata"]["annotations"]["helm.sh/hook-delete-policy"];
  if (policy->text().find("hook-succeeded") != std::string::npos)
    candidates.push_back({"keep it once its hooks have run", {removal(policy)}, {reference}});
  return candidates;
}

}  // namespace

Candidates supply_referents(const Patient& patient) {
  const std::vector<Reference> references = references_in(patient.pod_spec);
  if (std::ranges::none_of(references, [&](const Reference& each) { return is_told_of(each, patient); })) return {};
  Candidate respell{"refer to what is there", {}, {}, "supply"};
  Candidate supply{"supply what the pod refers to", {}, {}, "supply"};
  Candidates candidates;
  bool is_self_contained = false;
  for (const Reference& reference : references) {
    const size_t edits = supply.patch.size();
    const std::optional<Spot> object = object_for(reference, patient);
    if (object) {
      add_missing_keys(reference, *object, supply);
    } else if (!comes_by_itself(reference, patient)) {
      supply.because.push_back(reference.name);
      supply.patch.push_back(stand_in_for(reference, patient));
      if (std::optional<Edit> edit = respelling(reference, patient)) respell.patch.push_back(std::move(*edit));
    }
    if (!is_told_of(reference, patient)) continue;
    is_self_contained = is_self_contained || supply.patch.size() > edits;
    if (object) std::ranges::move(retimings(patient, *object, reference.name), std::back_inserter(candidates));
  }
  if (!is_self_contained) return candidates;
  return {respell, supply};
}

Candidates run_needs_first(const Patient& patient) {
  const Spot annotation = conduct_annotation(patient.root, "kuberace/needs");
  if (!annotation) return {};
  Candidates candidates{pointing_at({annotation})};
  for (const Workload* own : patient.workloads()) {
    const App* app = app_of(patient.inventory.cluster(), *own);
    const bool is_awaited = !own->awaited_by.empty() || (app != nullptr && !app->awaited_by.empty());
    if (!own->pod.conduct.need || !is_awaited) continue;
    for (const Spot& provider : patient.inventory.versions(*own->pod.conduct.need))
      std::ranges::move(reorderings(patient, provider, annotation), std::back_inserter(candidates));
  }
  return candidates;
}

}  // namespace kr::kube::usual
