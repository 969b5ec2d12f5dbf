// The declaration of the name under the cursor: its text for a hover, and its place for a jump.
#include <fmt/core.h>

#include "base/text.hpp"
#include "editor/answers.hpp"
#include "editor/names.hpp"

namespace kr::editor {
namespace {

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

}  // namespace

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

}  // namespace kr::editor
