// The protocol's forms that several answers have in them.
#pragma once

#include <nlohmann/json.hpp>

#include "editor/text.hpp"
#include "editor/workspace.hpp"

namespace kr::editor {

using Json = nlohmann::json;

struct Buffer {
  const Workspace& workspace;
  const View& view;
  const Text& text;
};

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

Icon icon_of(syntax::Declaration::Kind kind);

Json range_between(const Text& text, Point start, Point end);
Json range_of(const Text& text, const Span& span);
Json range_of(const Text& text, const Token& token);
Json location_of(const Buffer& buffer, const Span& span);

std::string_view unindented(std::string_view line);
// The line as it can be shown, less a brace that ends it.
std::string heading_at(const Text& text, int line);

}  // namespace kr::editor
