#include "editor/answers.hpp"

#include <fmt/core.h>

#include <climits>
#include <set>

#include "base/text.hpp"
#include "editor/mending.hpp"
#include "editor/names.hpp"

namespace kr::editor {
namespace {

using compile::Declared;

// The protocol numbers the same icons differently in completions and in outlines.
struct Icon {
  int in_completion;
  int in_outline;
};
constexpr Icon kMethodIcon{2, 6};
constexpr Icon kFunctionIcon{3, 12};
constexpr Icon kFieldIcon{5, 8};
constexpr Icon kVariableIcon{6, 13};
constexpr Icon kClassIcon{7, 5};
constexpr Icon kPropertyIcon{10, 7};
constexpr Icon kEnumIcon{13, 10};
constexpr Icon kKeywordIcon{14, 20};
constexpr Icon kEnumMemberIcon{20, 22};
constexpr Icon kConstantIcon{21, 14};
constexpr Icon kStructIcon{22, 23};
constexpr Icon kEventIcon{23, 24};

Icon icon_of(Declared kind) {
  switch (kind) {
    case Declared::Param:
    case Declared::Const:
    case Declared::Input: return kConstantIcon;
    case Declared::Enum: return kEnumIcon;
    case Declared::Alias:
    case Declared::Struct:
    case Declared::Symmetric: return kStructIcon;
    case Declared::Var:
    case Declared::Watch: return kVariableIcon;
    case Declared::Func: return kFunctionIcon;
    case Declared::Action:
    case Declared::Process: return kEventIcon;
    default: return kind >= Declared::Invariant ? kPropertyIcon : kClassIcon;
  }
}

Icon icon_of(const Entity& entity) {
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

Json range_between(const Text& text, Point start, Point end) {
  const auto position = [&](Point point) {
    const auto [line, character] = text.position_of(point);
    return Json{{"line", line}, {"character", character}};
  };
  return {{"start", position(start)}, {"end", position(end)}};
}

Json range_of(const Text& text, const Span& span) {
  return range_between(text, {span.line, span.column}, {span.line, span.column + span.length});
}

Json range_of(const Text& text, const Token& token) {
  return range_between(text, {token.line, token.column}, {token.line, end_column(token)});
}

Json location_of(const Buffer& buffer, const Span& span) {
  return {{"uri", buffer.workspace.uri_of(*span.file, buffer.view)}, {"range", range_of(Text(span.file->text), span)}};
}

// An error in another file is shown on the import that leads there, or else on the first line.
Json range_leading_to(const Buffer& buffer, const Span& span) {
  const Text& text = buffer.text;
  for (size_t i = 1; span.file && i < text.tokens().size(); ++i) {
    if (text.spelling(i - 1) != "import" || text.tokens()[i].kind != Token::Kind::String) continue;
    const Path target = identity_of(View::path_of(*span.file));
    for (const Path& path : with_imports({imported_by(buffer.view.path, text.spelling(i))}, buffer.view.files)) {
      if (path == target || (path.in_library && target.in_library)) return range_of(text, text.tokens()[i]);
    }
  }
  return range_between(text, {1, 1}, {1, INT_MAX});
}

std::string_view unindented(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

std::string heading_at(const Text& text, int line) {
  std::string_view heading = unindented(text.line(line));
  if (heading.ends_with(" {")) heading.remove_suffix(2);
  return printable(heading);
}

// Its comment and its first line, as they are written, and all of a struct or an enum.
std::string quotation_of(const Entity& entity) {
  constexpr int kMostLines = 40;
  if (!entity.summary.empty()) return printable(entity.summary);
  const Text text(entity.name.span.file->text);
  const int line = entity.name.span.line;
  int first = line;
  while (unindented(text.line(first - 1)).starts_with("//")) --first;
  std::vector<std::string> lines;
  for (; first < line; ++first) lines.push_back(printable(unindented(text.line(first))));
  if (entity.kind == Entity::Kind::Symbol ? !entity.symbol->is_type() : entity.kind != Entity::Kind::Resource) {
    lines.push_back(heading_at(text, line));
    return join(lines, "\n");
  }
  const int last = text.block_at(line).last;
  const size_t indent = text.line(line).size() - unindented(text.line(line)).size();
  for (int at = line; at <= last && at < line + kMostLines; ++at) {
    const std::string_view whole = text.line(at);
    lines.push_back(printable(whole.substr(std::min(indent, whole.size() - unindented(whole).size()))));
  }
  if (last >= line + kMostLines) lines.emplace_back("  ...");
  return join(lines, "\n");
}

// Nothing in a code block is markup, and only a longer run of backticks than it holds can end it.
std::string code_block(const std::string& code) {
  std::string fence = "```";
  while (code.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}kuberace\n{1}\n{0}", fence, code);
}

// The token that the cursor is in, or the word that it has just left.
std::optional<size_t> token_at(const Text& text, Point point) {
  const size_t count = text.tokens_before({point.line, point.column + 1});
  for (const size_t token : {count - 1, count - 2}) {
    if (text.is_word(token) && covers(text.tokens()[token], point)) return token;
  }
  if (count > 0 && covers(text.tokens()[count - 1], point)) return count - 1;
  return {};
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
    Json* item = add(entity.name.text, icon_of(entity));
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

Json diagnostics(const Buffer& buffer, const Diagnosis& diagnosis) {
  constexpr int kError = 1;
  constexpr int kInformation = 3;
  if (!diagnosis.error) return Json::array();
  const auto& [code, message, span, hint] = *diagnosis.error;
  const bool is_here = span.file && buffer.view.is_own(*span.file);
  std::string text = diagnosis.is_certain ? "" : "checked no further, as with a sample cluster: ";
  if (span.file && !is_here) text += printable(fmt::format("{}:{}: ", span.file->name, span.line));
  text += printable(message) + (hint.empty() ? "" : "\nhint: " + printable(hint));
  Json entry{{"range", is_here ? range_of(buffer.text, span) : range_leading_to(buffer, span)},
             {"severity", diagnosis.is_certain ? kError : kInformation},
             {"code", code},
             {"source", "kuberace"},
             {"message", text}};
  if (span.file && !is_here && span.file->name.ends_with(".kr"))
    entry["relatedInformation"].push_back({{"location", location_of(buffer, span)}, {"message", printable(message)}});
  return Json::array({entry});
}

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

Json hover(const Buffer& buffer, const Company& company, Point point, bool as_markdown) {
  const std::optional<size_t> token = token_at(buffer.text, point);
  if (!token || !buffer.text.is_word(*token)) return nullptr;
  const Index index(buffer.view, company);
  Names names(index, buffer.view, buffer.text, *token + 1);
  std::vector<std::string> quotations;
  for (const Entity& entity : names.meanings_of(*token)) quotations.push_back(quotation_of(entity));
  if (quotations.empty()) return nullptr;
  const std::string code = join(quotations, "\n\n");
  return {{"contents",
           {{"kind", as_markdown ? "markdown" : "plaintext"}, {"value", as_markdown ? code_block(code) : code}}},
          {"range", range_of(buffer.text, buffer.text.tokens()[*token])}};
}

Json definitions(const Buffer& buffer, const Company& company, Point point) {
  Json locations = Json::array();
  const std::optional<size_t> token = token_at(buffer.text, point);
  if (!token) return locations;
  if (buffer.text.spelling(*token - 1) == "import" && buffer.text.tokens()[*token].kind == Token::Kind::String) {
    const Path path = imported_by(buffer.view.path, buffer.text.spelling(*token));
    if (buffer.view.files.exists(path))
      locations.push_back(location_of(buffer, {std::make_shared<SourceFile>(SourceFile{path.name, ""}), 1, 1, 0}));
  }
  if (!buffer.text.is_word(*token)) return locations;
  const Index index(buffer.view, company);
  Names names(index, buffer.view, buffer.text, *token + 1);
  for (const Entity& entity : names.meanings_of(*token)) {
    if (entity.name.span.file) locations.push_back(location_of(buffer, entity.name.span));
  }
  return locations;
}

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
