// Several stories side by side, with the steps that they share on the same line.
#pragma once

#include "report/render/story.hpp"

namespace kr::drawing {

struct Request {
  std::vector<trace::Saved> traces;
  std::vector<std::string> titles{};  // None, one for all, or one for each.
  std::vector<std::string> hidden{};  // Actors.
  bool brief = false;
};

struct Figure {
  using Line = std::vector<std::optional<size_t>>;  // For each story, one of its rows or none.

  std::string title{};  // Above all the stories, if there are several.
  std::vector<Story> stories{};
  std::vector<Line> lines{};
  std::optional<Story> start{};  // In brief, the steps with which all the stories begin, and which they then leave out.

  // The start, if there is one, and the stories.
  [[nodiscard]] std::vector<const Story*> parts() const;
};

// About as many as can be taken in at a glance.
constexpr size_t kBriefSteps = 12;

// The figure refers to `request`. Throws InputError for an unknown actor, or a wrong number of titles.
// A brief request overrides `detail`.
Figure compose(const Request& request, Detail detail);
Figure compose_briefly(const Request& request, size_t most_steps);
Figure figure_of(const Request& request, std::vector<Story> stories);

std::vector<Figure::Line> align(const std::vector<Story>& stories);

// What the picture or the page is called.
std::string name_of(const Figure& figure);

// For a format that has no way to set traces side by side.
void require_one_trace(const Request& request, std::string_view format);

}  // namespace kr::drawing
