#include "base/error.hpp"

#include <fmt/core.h>
#include <utf8/unchecked.h>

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

// Only a model has its text here: a span into YAML or JSON, which may hold secrets, has none. A long line is cut to a
// window around the column.
std::string excerpt(const Span& span) {
  constexpr int kWindow = 160;
  const std::string line = printable(line_of(span.file->text, span.line));
  if (line.empty()) return {};
  const int skipped = span.column > kWindow ? span.column - kWindow / 2 : 0;
  const auto advance = [&](auto from, int characters) {
    for (; characters > 0 && from != line.end(); --characters) utf8::unchecked::next(from);
    return from;
  };
  const auto first = advance(line.begin(), skipped);
  std::string text = fmt::format("\n{:>5} | {}", span.line, std::string(first, advance(first, kWindow)));
  if (span.column > 0) {
    text += fmt::format("\n      | {}{}", std::string(span.column - skipped - 1, ' '),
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
