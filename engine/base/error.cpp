#include "base/error.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

namespace kr {
namespace {

std::string_view line_of(std::string_view text, int line) {
  for (; line > 1; --line) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

// An escape in the printed line is wider than the character that it stands for.
int printed_column(const Span& span) {
  const std::u32string letters = utf8::utf8to32(utf8::replace_invalid(line_of(span.file->text, span.line)));
  const std::u32string before = letters.substr(0, std::max(span.column - 1, 0));
  return span.column + static_cast<int>(utf8::utf8to32(printable(utf8::utf32to8(before))).size() - before.size());
}

// Only a model has its text here: a span into YAML or JSON, which may hold secrets, has none. A long line is cut to a
// window around the column.
std::string excerpt(const Span& span) {
  constexpr int kWindow = 160;
  const std::string line = printable(line_of(span.file->text, span.line));
  if (line.empty()) return {};
  const int column = printed_column(span);
  const int skipped = column > kWindow ? column - kWindow / 2 : 0;
  const auto advance = [&](auto from, int characters) {
    for (; characters > 0 && from != line.end(); --characters) utf8::unchecked::next(from);
    return from;
  };
  const auto first = advance(line.begin(), skipped);
  std::string text = fmt::format("\n{:>5} | {}", span.line, std::string(first, advance(first, kWindow)));
  if (span.column > 0) {
    text += fmt::format("\n      | {}{}", std::string(column - skipped - 1, ' '),
                        std::string(std::clamp(span.length, 1, kWindow), '^'));
  }
  return text;
}

}  // namespace

std::string render(const Diagnostic& diagnostic) {
  const Span& span = diagnostic.span;
  std::string text;
  if (span.file) {
    text = printable(span.file->name);
    if (span.line > 0) text += fmt::format(":{}", span.line);
    if (span.line > 0 && span.column > 0) text += fmt::format(":{}", span.column);
    text += ": ";
  }
  text += fmt::format("error[{}]: {}", diagnostic.code, printable(diagnostic.message));
  if (span.file && span.line > 0) text += excerpt(span);
  if (!diagnostic.hint.empty()) text += "\n  hint: " + printable(diagnostic.hint);
  return text;
}

InputError::InputError(Diagnostic diagnostic)
    : std::runtime_error(render(diagnostic)), diagnostic_(std::make_shared<Diagnostic>(std::move(diagnostic))) {}

void refuse(std::string code, std::string message, Span span, std::string hint) {
  throw InputError({std::move(code), std::move(message), std::move(span), std::move(hint)});
}

}  // namespace kr
