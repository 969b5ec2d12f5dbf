// A figure in brief: the start that its stories share, across the page, and below it a strip for each.
#include <algorithm>

#include "report/render/frame.hpp"
#include "report/render/picture.hpp"
#include "report/render/strip.hpp"

namespace kr::drawing {
namespace {

int draw_strips(std::vector<Frame>& frames, const std::vector<Figure::Line>& lines, Palette& palette, int top) {
  std::vector<Strip> strips;
  strips.reserve(frames.size());
  for (const Frame& frame : frames) strips.emplace_back(*frame.story, palette.colours_of(*frame.story), frame.width);
  for (const Figure::Line& line : lines) top = place_line(line, strips, top);
  for (size_t column = 0; column < frames.size(); ++column) strips[column].draw(frames[column].canvas);
  return top + kBetweenParts;
}

int draw_start(Canvas& canvas, const Story& start, Palette& palette, int width, int top) {
  std::vector<Frame> frames{{&start, width}};
  const int bottom = draw_strips(frames, align({start}), palette, frames[0].draw_title(top) - 6);
  add_frames(canvas, frames, top, bottom);
  canvas.line({{0, bottom}, {width, bottom}}, "grid");
  return bottom + kBetweenParts;
}

int draw_brief_legend(Canvas& canvas, const Figure& figure, int top) {
  bool has_cause = false;
  bool has_missed = false;
  for (const Story* story : figure.parts()) {
    const auto is_shown = [&](size_t step) { return story->row_of(step).has_value(); };
    for (const Row& row : story->rows) {
      has_cause = has_cause || (row.cause && is_shown(*row.cause));
      has_missed = has_missed || (row.kind == Row::Kind::Step && std::ranges::any_of(story->step(row).lacks, is_shown));
    }
  }
  Legend legend(canvas, top);
  if (has_cause) legend.explain("arrow neutral key", Tip::None, "a step depends on an earlier one");
  if (has_missed) legend.explain("missed stale key", Tip::None, "its cache has missed an earlier one");
  return legend.bottom();
}

Picture draw_briefly(Figure figure) {
  const int count = static_cast<int>(figure.stories.size());
  std::vector<Frame> frames;
  for (const Story& story : figure.stories) frames.push_back({&story, count == 1 ? kFullWidth : kSharedWidth});
  const int width = count * (frames[0].width + kBetweenPanels) - kBetweenPanels;
  Canvas canvas;
  Palette palette;
  int top = draw_banner(canvas, figure, width);
  if (figure.start) top = draw_start(canvas, *figure.start, palette, width, top);
  int bottom = draw_level(frames, &Frame::draw_title, top);
  bottom = draw_level(frames, &Frame::draw_verdict, bottom);
  bottom = draw_level(frames, &Frame::draw_own_chart, bottom);
  bottom = draw_strips(frames, figure.lines, palette, bottom - 4);
  bottom = draw_level(frames, &Frame::draw_ending, bottom);
  add_frames(canvas, frames, top, bottom);
  bottom = draw_brief_legend(canvas, figure, bottom);
  std::string svg = as_svg(figure, canvas, width, bottom);
  return {std::move(figure), std::move(svg), bottom + 2 * kBorder};
}

}  // namespace

Picture draw_brief_picture(const Request& request) {
  constexpr int kScreen = 900;
  constexpr size_t kFewest = 3;
  for (size_t most = kBriefSteps;; --most) {
    Picture picture = draw_briefly(compose_briefly(request, most));
    if (picture.height < kScreen || most == kFewest) return picture;
  }
}

}  // namespace kr::drawing
