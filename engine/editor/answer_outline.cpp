// What a buffer declares, as a tree.
#include <fmt/core.h>

#include <climits>

#include "base/text.hpp"
#include "editor/answers.hpp"
#include "editor/mending.hpp"

namespace kr::editor {
namespace {

using Declared = syntax::Declaration::Kind;

Json outline_entry(const Text& text, const std::string& label, const Span& span, Icon icon, Json children) {
  return {{"name", label},
          {"kind", icon.in_outline},
          {"range", range_between(text, {span.line, 1}, {text.block_at(span.line).last, INT_MAX})},
          {"selectionRange", range_of(text, span)},
          {"children", std::move(children)}};
}

Json outline_of(const Text& text, const std::vector<syntax::Declaration>& declarations) {
  Json entries = Json::array();
  for (const syntax::Declaration& declaration : declarations) {
    if (declaration.kind == Declared::Import || declaration.name.text.empty()) continue;
    Json children = outline_of(text, declaration.members);
    const auto add = [&](const syntax::Name& name, Icon icon) {
      children.push_back(outline_entry(text, name.text, name.span, icon, Json::array()));
    };
    for (const syntax::Binder& part : declaration.indices) {
      if (declaration.kind == Declared::Struct) add(part.name, kFieldIcon);
      if (declaration.kind == Declared::Enum) add(part.name, kEnumMemberIcon);
    }
    for (const std::vector<syntax::Step>& stage : declaration.stages) {
      for (const syntax::Step& step : stage) add(step.name, kEventIcon);
    }
    const std::string& actor = declaration.replaces_in.text;
    entries.push_back(outline_entry(text, (actor.empty() ? "" : actor + ".") + declaration.name.text,
                                    declaration.name.span, icon_of(declaration.kind), std::move(children)));
  }
  return entries;
}

Json outline_of(const Text& text, const syntax::OperatorDeclaration& declaration) {
  using Kind = syntax::OperatorDeclaration::Kind;
  Json children = outline_of(text, declaration.memory);
  const syntax::Name& name = declaration.name;
  if (declaration.kind == Kind::Reconciler) return outline_entry(text, name.text, name.span, kClassIcon, children);
  if (declaration.kind == Kind::Goal)
    return outline_entry(text, "goal " + declaration.of.text, declaration.of.span, kPropertyIcon, children);
  if (declaration.kind == Kind::User)
    return outline_entry(text, printable(fmt::format("{} \"{}\"", declaration.of.text, name.text)), declaration.of.span,
                         kEventIcon, children);
  for (const auto& [prefix, part] : {std::pair{"spec.", &declaration.spec}, {"status.", &declaration.status}}) {
    for (const syntax::Binder& field : *part)
      children.push_back(outline_entry(text, prefix + field.name.text, field.name.span, kFieldIcon, Json::array()));
  }
  return outline_entry(text, declaration.of.text, declaration.of.span, kStructIcon, children);
}

}  // namespace

Json outline(const std::string& bytes) {
  try {
    const Text text(bytes);
    const syntax::File file = parsed({"", mended(bytes)});
    Json entries = outline_of(text, file.declarations);
    for (const syntax::OperatorDeclaration& each : file.operators) entries.push_back(outline_of(text, each));
    const auto line_of = [](const Json& entry) { return entry["range"]["start"]["line"].get<int>(); };
    std::stable_sort(entries.begin(), entries.end(),
                     [&](const Json& a, const Json& b) { return line_of(a) < line_of(b); });
    return entries;
  } catch (const InputError&) {
    return Json::array();
  }
}

}  // namespace kr::editor
