#include "report/render/picture.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "report/render/chart.hpp"
#include "report/render/frame.hpp"
#include "report/render/panel.hpp"
#include "report/render/render.hpp"

namespace kr::drawing {
namespace {

void require_drawable(const Figure& figure) {
  constexpr size_t kMostRows = 2000;
  constexpr size_t kMostLanes = 100;
  for (const Story& story : figure.stories) {
    if (story.rows.size() <= kMostRows && story.lanes.size() <= kMostLanes) continue;
    refuse("too-large",
           fmt::format("a picture has room for {} of {}, and this one needs {} of {}", counted(kMostRows, "step"),
                       counted(kMostLanes, "actor"), counted(story.rows.size(), "step"), story.lanes.size()),
           {}, "use --hide, or --format text");
  }
}

// The names come again now and then, so that a long run can be read from any point.
void place_rows(const Figure& figure, std::vector<Panel>& panels, int top) {
  constexpr size_t kLinesUnderNames = 14;
  constexpr size_t kFewestLines = 5;
  for (size_t index = 0; index < std::max<size_t>(figure.lines.size(), 1); ++index) {
    if (index == 0 || (index % kLinesUnderNames == 0 && index + kFewestLines <= figure.lines.size())) {
      top += index == 0 ? 0 : kBetweenParts;
      int height = 0;
      for (Panel& panel : panels) {
        panel.place_names(top);
        height = std::max(height, panel.names_height());
      }
      top += height + 4;
    }
    if (figure.lines.empty()) return;
    top = place_line(figure.lines[index], panels, top);
  }
}

// Only for the arrows that there are.
int draw_legend(Canvas& canvas, const Figure& figure, int top) {
  const auto has_arrow = [&](std::vector<size_t> trace::Step::*writes) {
    return std::ranges::any_of(figure.stories, [&](const Story& story) {
      return std::ranges::any_of(story.rows, [&](const Row& row) {
        return row.kind == Row::Kind::Step && std::ranges::any_of(story.step(row).*writes, [&](size_t write) {
                 return story.row_of(write).has_value();
               });
      });
    });
  };
  Legend legend(canvas, top);
  if (has_arrow(&trace::Step::delivers)) legend.explain("arrow neutral key", Tip::Arrow, "a write reaches a cache");
  if (has_arrow(&trace::Step::lacks))
    legend.explain("missed stale key", Tip::Cross, "a write has not reached the cache yet");
  return legend.bottom();
}

int draw_panels(Canvas& canvas, const Figure& figure, std::vector<Panel>& panels, int top, bool own_charts) {
  std::vector<Frame> frames;
  for (size_t column = 0; column < panels.size(); ++column)
    frames.push_back({&figure.stories[column], panels[column].width()});
  int bottom = draw_level(frames, &Frame::draw_title, top);
  bottom = draw_level(frames, &Frame::draw_verdict, bottom);
  if (own_charts) bottom = draw_level(frames, &Frame::draw_own_chart, bottom);
  place_rows(figure, panels, bottom);
  for (size_t column = 0; column < panels.size(); ++column)
    bottom = std::max(bottom, frames[column].draw_ending(panels[column].draw(frames[column].canvas) + 10));
  add_frames(canvas, frames, top, bottom);
  return draw_legend(canvas, figure, bottom);
}

}  // namespace

std::string draw_picture(const Figure& figure, bool always_lanes) {
  require_drawable(figure);
  std::vector<const Story*> stories(figure.stories.size());
  std::ranges::transform(figure.stories, stories.begin(), [](const Story& story) { return &story; });
  const bool share_chart = stories.size() > 1 && are_of_one_rate(stories);
  std::vector<Panel> panels;
  Palette palette;
  int width = -kBetweenPanels;
  for (const Story& story : figure.stories) {
    if (share_chart && !always_lanes) break;
    panels.emplace_back(story, palette.colours_of(story), stories.size() == 1 ? kFullWidth : kSharedWidth);
    width += panels.back().width() + kBetweenPanels;
  }
  width = std::max(width, kFullWidth);

  Canvas canvas;
  int bottom = draw_banner(canvas, figure, width);
  if (share_chart) bottom = draw_chart(canvas, stories, bottom, kFullWidth);
  if (share_chart && always_lanes) bottom += 2 * kBetweenParts;
  if (!panels.empty()) bottom = draw_panels(canvas, figure, panels, bottom, !share_chart);
  return as_svg(figure, canvas, width, bottom);
}

std::string to_svg(const Request& request) {
  return request.brief ? draw_brief_picture(request).svg : draw_picture(compose(request, Detail::Folded), false);
}

}  // namespace kr::drawing
