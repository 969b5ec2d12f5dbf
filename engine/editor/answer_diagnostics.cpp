// The compiler's error, at a place in the buffer.
#include <fmt/core.h>

#include <climits>

#include "base/text.hpp"
#include "editor/answers.hpp"

namespace kr::editor {
namespace {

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

}  // namespace

Json diagnostics(const Buffer& buffer, const Diagnosis& diagnosis) {
  constexpr int kError = 1;
  constexpr int kInformation = 3;
  if (!diagnosis.error) return Json::array();
  const auto& [code, message, span, hint] = *diagnosis.error;
  const bool is_here = span.file && buffer.view.is_own(*span.file);
  std::string text = diagnosis.is_certain ? "" : "checked no further without your manifests:  ";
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

}  // namespace kr::editor
