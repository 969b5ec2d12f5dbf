#include "language/operators/library.hpp"

#include "base/text.hpp"
#include "language/operators/rewriter.hpp"
#include "language/syntax/walk.hpp"

namespace kr::operators {
namespace {

using Declared = syntax::Declaration::Kind;

bool is_a_uid(const syntax::Type& type) {
  return type.kind == syntax::Type::Kind::Optional ? is_a_uid(*type.element) : type.first && type.first->text == "Uid";
}

void list_fields(const Catalogue& catalogue, const Kind& kind, Lists& lists) {
  const std::string& name = kind.name.text;
  std::vector<Leaf> leaves = catalogue.leaves(kind.spec, "spec");
  for (const syntax::Binder& field : kind.spec) lists["spec_fields"].push_back({name, field.name.text});
  std::ranges::move(catalogue.leaves(kind.status, "status"), std::back_inserter(leaves));
  for (const auto& [path, type] : leaves) lists[is_a_uid(*type) ? "uid_fields" : "fields"].push_back({name, path});
  for (const auto& [key, label] : catalogue.labels)
    lists[label.first == LabelType::Uid ? "uid_fields" : "fields"].push_back({name, "labels." + key});
}

// Of the templates' variables, a timeline shows only the objects.
void hide_bookkeeping(syntax::Declaration& declaration) {
  declaration.is_made = declaration.name.text != "stored";
  std::ranges::for_each(declaration.members, hide_bookkeeping);
}

// Where all workloads are made up, the question is about the operator alone.
void put_in_the_background(syntax::Declaration& of_the_library) {
  of_the_library.optional = of_the_library.kind >= Declared::Invariant;
  of_the_library.durable = of_the_library.kind == Declared::Controller;
}

// The step from the first run to the second is none of the cluster's.
void excuse_starting_over(Catalogue& catalogue, syntax::Declaration& property) {
  if (property.kind != Declared::Invariant) return;
  bool is_of_steps = false;
  syntax::Walk{[&](syntax::ExprPtr& expr) { is_of_steps = is_of_steps || is_call_of(*expr, "old"); }}.through(
      property.value);
  if (!is_of_steps) return;
  syntax::ExprPtr* claim = &property.value;
  while ((*claim)->text == "forall") claim = (*claim)->operands.data();
  if (!(*claim)->names.empty() && (*claim)->names[0].text == "implies") claim = &(*claim)->operands[1];
  *claim = catalogue.quoter.expression(
      (*claim)->span, fmt::format("is_second_run != old(is_second_run) || {}", catalogue.quoter.put(*claim)));
}

}  // namespace

std::vector<syntax::File> filled_templates(const Catalogue& catalogue, Lists lists, const Files& library) {
  std::vector<Path> paths;
  for (const char* name : {"api", "objects", "requests", "apps", "reconciler", "comparison", "properties"})
    paths.push_back({fmt::format("models/operators/{}.kr", name), true});
  if (catalogue.setup.follows_a_history) paths.push_back({"models/operators/history.kr", true});
  for (const Kind& kind : catalogue.kinds) {
    const std::string& name = kind.name.text;
    lists["kinds"].push_back({name});
    if (catalogue.primaries.contains(name)) lists["primaries"].push_back({name});
    if (is_one_of(name, {"Deployment", "StatefulSet"})) lists["app_kinds"].push_back({name});
    if (kind.is_built_in) paths.push_back(built_in_kind(name));
    list_fields(catalogue, kind, lists);
  }
  for (const auto& [key, label] : catalogue.labels) lists["labels"].push_back({key});
  for (const std::string& field : catalogue.mentioned) lists["mentioned"].push_back({field});
  std::vector<syntax::File> files;
  files.reserve(paths.size());
  for (const Path& path : paths) files.push_back(fill_in(library.read(path), lists));
  for (syntax::File& file : files) std::ranges::for_each(file.declarations, hide_bookkeeping);
  for (syntax::Declaration& each : files.front().declarations) {
    if (each.name.text == "operator_room") each.value->number = catalogue.setup.room;
  }
  return files;
}

void adapt_declarations(Catalogue& catalogue, syntax::Program& program) {
  for (syntax::File& file : program.files) {
    for (syntax::Declaration& each : file.declarations) {
      excuse_starting_over(catalogue, each);
      if (file.in_library && !catalogue.setup.has_workloads) put_in_the_background(each);
    }
  }
}

// Of a built-in kind, the library's own fields are abstract, but for the count of replicas.
Row paths_in_a_history(const Catalogue& catalogue, const Kind& kind) {
  Row paths{"present", "deleting", "is_owned"};
  for (const auto& [path, type] : catalogue.leaves(kind.spec, "spec")) {
    const bool is_added = kind.name.text == "ConfigMap" && path != "spec.data";
    if (!kind.is_built_in || is_added || path == "spec.replicas") paths.push_back(path);
  }
  for (const auto& [path, type] : catalogue.leaves(kind.status, "status")) {
    if (!kind.is_built_in && !is_a_uid(*type)) paths.push_back(path);
  }
  for (const std::string& finalizer : catalogue.finalizers) paths.push_back("finalizers." + finalizer);
  for (const auto& [key, label] : catalogue.labels) {
    if (label.first != LabelType::Uid) paths.push_back("labels." + key);
  }
  return paths;
}

}  // namespace kr::operators
