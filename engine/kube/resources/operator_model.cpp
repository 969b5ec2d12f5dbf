#include "kube/resources/operator_model.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/workloads/owners.hpp"
#include "kube/objects/workloads/template_annotation.hpp"
#include "language/operators/lower.hpp"
#include "language/syntax/program.hpp"

namespace kr::kube {
namespace {

using operators::Given;
using operators::Written;

Written written_in(const Field& field, int depth = 0) {
  constexpr int kDeepest = 20;
  Written written{field.is_scalar() ? field.text() : "", field.span(), {}, field.is_scalar()};
  if (field.type() == Field::Type::Boolean) written.text = field.boolean() ? "true" : "false";
  for (const Field& member : field.is_mapping() && depth < kDeepest ? field.members() : std::vector<Field>()) {
    if (member) written.members.emplace_back(member.key(), written_in(member, depth + 1));
  }
  return written;
}

Given given_by(const Object& object, const std::optional<std::string>& event) {
  const Field metadata = object.root["metadata"];
  const Field owner = controller_of(metadata);
  // The library applies a workload itself.
  const bool is_there = template_count(object) == 0 && !(event && is_workload_kind(object.origin.kind));
  return {object.origin.kind,
          object.origin.name,
          object.origin.name_space,
          is_there,
          event,
          fields_of(object),
          metadata["finalizers"].texts(),
          {owner["kind"].text(), owner["name"].text()}};
}

}  // namespace

Written fields_of(const Object& object) {
  const Field& root = object.root;
  Written spec{.span = root.span()};
  if (!is_built_in(object.group)) {
    spec = written_in(root["spec"]);
  } else if (object.is("", "ConfigMap")) {
    spec = written_in(root["data"]);
  } else if (object.group == "apps" && root["spec"]["replicas"]) {
    spec.members = {{"replicas", written_in(root["spec"]["replicas"])}};
  }
  Written all{.span = root.span(), .members = {{"spec", spec}, {"labels", written_in(root["metadata"]["labels"])}}};
  if (!is_built_in(object.group)) all.members.emplace_back("status", written_in(root["status"]));
  return all;
}

std::shared_ptr<const OperatorModel> operator_model_of(const std::vector<Path>& models, const Files& files) {
  syntax::Program program = syntax::load_program(models, files);
  if (!operators::has_operators(program)) return nullptr;
  std::erase_if(program.files, [](const syntax::File& file) { return file.in_library; });
  return std::make_shared<OperatorModel>(OperatorModel{std::move(program), files});
}

operators::Setup set_up(const OperatorModel& model, const std::vector<Field>& manifests, const Choices& choices) {
  constexpr std::int64_t kMostRoom = 64;
  operators::Setup setup = model.setup;
  setup.name_space = choices.usual_namespace();
  if (const auto chosen = choices.settings.find(kOperatorRoom); chosen != choices.settings.end()) {
    const std::int64_t room = parse_integer(chosen->second.text).value_or(0);
    if (room < 1 || room > kMostRoom)
      refuse("bad-value", fmt::format("{} must be from 1 to {}", kOperatorRoom, kMostRoom), chosen->second.span);
    setup.room = static_cast<int>(room);
  }
  const operators::Census census = take_census(model.program, setup, model.files);
  const std::vector<std::string> declared(census.declared.begin(), census.declared.end());
  const auto add = [&](const std::vector<Field>& documents, const std::optional<std::string>& event) {
    for (const Object& object : read_objects(documents, setup.name_space)) {
      const std::string& kind = object.origin.kind;
      setup.has_workloads = setup.has_workloads || is_workload_kind(kind) || kind == "Node";
      if (census.slots.contains(kind)) {
        setup.givens.push_back(given_by(object, event));
        setup.givens.back().is_there &= !setup.follows_a_history || !census.primaries.contains(kind);
      } else if (const std::string hint = suggest(kind, declared); !hint.empty() && !is_built_in(object.group)) {
        refuse("unknown-kind", fmt::format("the model has no resource {}", kind), object.root["kind"].span(), hint);
      }
    }
  };
  add(manifests, {});
  for (const Event& event : choices.events) add(event.documents, event.file);
  return setup;
}

bool models_all_kinds(const operators::Census& census, const std::vector<Field>& manifests) {
  return std::ranges::all_of(read_objects(manifests), [&](const Object& object) {
    return is_built_in(object.group) || cannot_change_a_verdict(object) || census.declared.contains(object.origin.kind);
  });
}

void add_dependents(const Cluster& cluster, operators::Setup& setup) {
  const auto add = [&](Given given) {
    const auto is_same = [&](const Given& known) {
      return known.kind == given.kind && known.name == given.name && (known.is_there || !given.is_there);
    };
    if (!given.name.empty() && std::ranges::none_of(setup.givens, is_same)) setup.givens.push_back(std::move(given));
  };
  for (const PodSlot& slot : cluster.pods) {
    const Origin& owner = cluster.workloads[slot.workload].origin;
    if (!owner.kind.empty())
      add({"Pod",
           object_name_of(slot, cluster),
           owner.name_space,
           slot.start.has_value(),
           {},
           {},
           {},
           {owner.kind, owner.name}});
  }
  for (const Claim& claim : cluster.claims)
    add({"PersistentVolumeClaim", claim.origin.name, claim.origin.name_space, !claim.starts_gone});
}

}  // namespace kr::kube
