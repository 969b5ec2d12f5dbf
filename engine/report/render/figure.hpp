// Several stories side by side, with the steps that they share on the same line.
#pragma once

#include "report/render/story.hpp"

namespace kr::drawing {

struct Request {
  std::vector<trace::Saved> traces;
  std::vector<std::string> titles{};  // None, one for all, or one for each.
  std::vector<std::string> hidden{};  // Actors.
};

struct Figure {
  using Line = std::vector<std::optional<size_t>>;  // For each story, one of its rows or none.

  std::string title{};  // Above all the stories, if there are several.
  std::vector<Story> stories{};
  std::vector<Line> lines{};
};

// The figure refers to `request`. Throws InputError for an unknown actor, or a wrong number of titles.
Figure compose(const Request& request, Detail detail);

// For a format that has no way to set traces side by side.
void require_one_trace(const Request& request, std::string_view format);

}  // namespace kr::drawing
