// What could be typed at the cursor.
#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "editor/answers.hpp"
#include "editor/names.hpp"

namespace kr::editor {
namespace {

Icon icon_for(const Entity& entity) {
  switch (entity.kind) {
    case Entity::Kind::Symbol: return icon_of(entity.symbol->kind());
    case Entity::Kind::Resource: return kStructIcon;
    case Entity::Kind::Path:
    case Entity::Kind::Field: return kFieldIcon;
    case Entity::Kind::EnumValue: return kEnumMemberIcon;
    case Entity::Kind::Step: return kEventIcon;
    case Entity::Kind::Method: return kMethodIcon;
    default: return kVariableIcon;
  }
}

// A declaration starts a line, or follows a word that qualifies it.
Place place_of(const Text& text, size_t token, Point point, const Surroundings& around) {
  while (is_one_of(text.spelling(token - 1), {"optional", "durable", "scope", "strong"})) --token;
  if (text.spelling(token - 1) == "replace") return Place::Actor;
  const bool starts_line = token == 0 || text.tokens()[token - 1].line < point.line;
  if (!around.reconciled.empty() && !around.brackets.empty()) return Place::Reconciler;
  if (!starts_line) return Place::Code;
  if (text.spelling(around.declaration) == "resource" && around.brackets.size() == 1) return Place::Resource;
  if (around.is_among_members) {
    // Deeper than the first member, it continues a header.
    const size_t first = around.brackets[0] + 1;
    const int column = token < text.tokens_before(point) ? text.tokens()[token].column : point.column;
    return first >= token || column <= text.tokens()[first].column ? Place::Actor : Place::Code;
  }
  const bool is_indented = unindented(text.line(point.line)).size() < text.line(point.line).size();
  return around.brackets.empty() && !is_indented ? Place::Top : Place::Code;
}

class Completions {
 public:
  void add(const Entity& entity) {
    Json* item = add(entity.name.text, icon_for(entity));
    if (item == nullptr) return;
    const Span& span = entity.name.span;
    (*item)["detail"] = entity.summary.empty()
                            ? heading_at(texts_.try_emplace(span.file.get(), span.file->text).first->second, span.line)
                            : printable(entity.summary);
    if (entity.kind == Entity::Kind::Symbol && !entity.symbol->declaration->comment.empty())
      (*item)["documentation"] = printable(entity.symbol->declaration->comment);
  }

  // Null if an inner name hides it.
  Json* add(std::string_view label, Icon icon) {
    if (!labels_.emplace(label).second) return nullptr;
    items.push_back({{"label", label}, {"kind", icon.in_completion}, {"sortText", fmt::format("{:05}", items.size())}});
    return &items.back();
  }

  Json items = Json::array();

 private:
  std::set<std::string> labels_;
  std::map<const SourceFile*, Text> texts_;
};

}  // namespace

Json completions(const Buffer& buffer, const Company& company, Point point) {
  const Text& text = buffer.text;
  if (text.is_prose(point)) return Json::array();
  size_t token = text.tokens_before(point);
  if (text.is_word(token - 1) && covers(text.tokens()[token - 1], point)) --token;
  const Index index(buffer.view, company);
  Names names(index, buffer.view, text, token);
  const bool follows_a_path = is_one_of(text.spelling(token - 1), {".", "goto"});
  const Place place = follows_a_path ? Place::Code : place_of(text, token, point, names.surroundings());
  Completions found;
  if (place == Place::Code || place == Place::Reconciler) {
    for (const Entity& entity : names.candidates_for(token)) found.add(entity);
  }
  if (!follows_a_path) {
    for (const std::string_view keyword : keywords_at(place)) found.add(keyword, kKeywordIcon);
  }
  return std::move(found.items);
}

}  // namespace kr::editor
