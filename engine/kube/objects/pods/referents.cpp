#include "kube/objects/pods/referents.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/pods/pod_references.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/workloads/hooks.hpp"

namespace kr::kube {
namespace {

using Reference = PodReference<Field>;

// One with no data at all is there to be filled in, or has been stripped.
std::string missing_key(const Reference& reference, const Field& given) {
  if (given["kind"].text(reference.kind) != reference.kind || std::ranges::all_of(stores_of(given), &Field::empty))
    return {};
  for (const Field& key : reference.keys) {
    if (!has_key(given, key.text())) return key.text();
  }
  return {};
}

// "its KIND NAME comes only ...", or nothing.
std::string lateness_of(const Identity& referent, const std::string& noun, const Reading& reading) {
  const std::string trouble = untimeliness(referent, reading.object.origin, reading.survey.turns);
  return trouble.empty() ? "" : printable(fmt::format("its {} {} {}", noun, std::get<2>(referent), trouble));
}

// The first pods may start before the sync ends, but no later one.
void doubt_if_it_goes_with_the_sync(const Identity& referent, const std::string& name, const Reading& reading) {
  const auto turn = reading.survey.turns.find(referent);
  const Origin& user = reading.object.origin;
  if (turn == reading.survey.turns.end() || !turn->second.goes_with_the_sync || user.kind == "Job" ||
      is_hook(reading.object))
    return;
  const std::string what =
      fmt::format("its {} is a hook that Argo CD deletes after the sync, so later pods lack it", name);
  reading.notes.influences.push_back({remark_on(user, what), {user}, Sway::Hinders, {user}});
}

// Empty if the pod gets it.
std::string trouble_with(const Reference& reference, const Reading& reading) {
  const std::string own_name = reference.name.rendered_text();
  if (is_in_every_namespace(reference.kind, own_name)) return {};
  const Identity identity{reference.kind, reading.object.origin.name_space, own_name};
  const auto given = reading.survey.referents.find(identity);
  const std::string name = reference.kind + " " + own_name;
  std::string trouble;
  if (given != reading.survey.referents.end()) {
    doubt_if_it_goes_with_the_sync(identity, name, reading);
    const std::string key = reading.survey.is_self_contained ? missing_key(reference, given->second) : "";
    trouble = key.empty() ? untimeliness(identity, reading.object.origin, reading.survey.turns) : "has no key " + key;
  } else if (reading.survey.is_self_contained) {
    trouble = "does not exist";
  } else {
    reading.notes.assumed_objects.insert(name);
  }
  return trouble.empty() ? "" : printable(fmt::format("its {} {}", name, trouble));
}

}  // namespace

bool is_in_every_namespace(const std::string& kind, const std::string& name) {
  return (kind == "ServiceAccount" && name == "default") || (kind == "ConfigMap" && name == "kube-root-ca.crt");
}

std::optional<Identity> referent_given_by(const Object& object) {
  const Origin& origin = object.origin;
  if (object.group.empty()) {
    const bool is_one = origin.kind == "Secret" || origin.kind == "ConfigMap" || origin.kind == "ServiceAccount" ||
                        origin.kind == "PersistentVolumeClaim";
    return is_one ? std::optional(identity_of(origin)) : std::nullopt;
  }
  const auto secret = [&](const Field& name) { return Identity{"Secret", origin.name_space, name.text(origin.name)}; };
  if (object.is("cert-manager.io", "Certificate")) return secret(object.root["spec"]["secretName"]);
  if (object.is("external-secrets.io", "ExternalSecret")) return secret(object.root["spec"]["target"]["name"]);
  if (object.is("bitnami.com", "SealedSecret")) return secret({});
  return {};
}

std::string untimeliness(const Identity& referent, const Origin& user, const std::map<Identity, Turn>& turns) {
  const auto own = turns.find(identity_of(user));
  const auto its = turns.find(referent);
  if (own == turns.end() || its == turns.end() || own->second.release != its->second.release) return {};
  if (its->second.rank > own->second.rank && own->second.is_awaited)
    return "comes only in a later stage of the release, which waits for this pod";
  if (its->second.gone_by && own->second.rank >= *its->second.gone_by)
    return "is a hook that Helm has deleted by then, as its hook-delete-policy says";
  return {};
}

std::vector<Field> stores_of(const Field& given) { return {given["data"], given["stringData"], given["binaryData"]}; }

bool has_key(const Field& given, const std::string& key) {
  return std::ranges::any_of(stores_of(given), [&](const Field& store) {
    return store.is_mapping() && store[key].type() != Field::Type::Missing;
  });
}

Field account_of(const Field& pod_spec) {
  return pod_spec[pod_spec["serviceAccountName"].empty() ? "serviceAccount" : "serviceAccountName"];
}

void read_referents(const Field& pod_spec, const Reading& reading, PodTemplate& result) {
  const std::string& name_space = reading.object.origin.name_space;
  const Field account = account_of(pod_spec);
  if (result.refusal.empty() && name_space != kDefaultNamespace)
    result.refusal = lateness_of({"Namespace", "", name_space}, "Namespace", reading);
  if (result.refusal.empty() && !account.empty()) result.refusal = trouble_with({"ServiceAccount", account}, reading);
  const std::string& priority_class = result.priority_class;
  if (result.refusal.empty() && reading.survey.is_self_contained && !priority_class.empty() &&
      !is_built_in_priority_class(priority_class) && !reading.survey.priority_classes.contains(priority_class))
    result.refusal = printable(fmt::format("its PriorityClass {} does not exist", priority_class));
  if (result.refusal.empty() && !is_built_in_priority_class(priority_class))
    result.refusal = lateness_of({"PriorityClass", "", pod_spec["priorityClassName"].text()}, "PriorityClass", reading);
  const auto hold_up = [&](std::string trouble) {
    if (result.start_obstacle.empty()) result.start_obstacle = std::move(trouble);
  };
  for (const Reference& reference : needed_to_start(pod_spec, all_containers(pod_spec)))
    hold_up(trouble_with(reference, reading));
  for (const std::string& name : result.claim_names)
    hold_up(lateness_of({"PersistentVolumeClaim", name_space, name}, "claim", reading));
}

void describe_assumed_objects(Notes& notes) {
  const std::set<std::string> objects = std::exchange(notes.assumed_objects, {});
  if (objects.empty()) return;
  notes.assumptions.push_back(
      printable(fmt::format("These are not in the input, and are taken to exist (but see --self-contained): {}.",
                            abridged({objects.begin(), objects.end()}))));
}

}  // namespace kr::kube
