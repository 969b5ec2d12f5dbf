#include "editor/protocol.hpp"

#include "base/text.hpp"

namespace kr::editor {

Icon icon_of(syntax::Declaration::Kind kind) {
  using Declared = syntax::Declaration::Kind;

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

std::string_view unindented(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

std::string heading_at(const Text& text, int line) {
  std::string_view heading = unindented(text.line(line));
  if (heading.ends_with(" {")) heading.remove_suffix(2);
  return printable(heading);
}

}  // namespace kr::editor
