#include "report/render/picture.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "report/render/chart.hpp"
#include "report/render/panel.hpp"
#include "report/render/render.hpp"

namespace kr::drawing {
namespace {

constexpr int kBorder = 20;
constexpr int kFullWidth = 820;  // With the border, what GitHub shows of a README unscaled.
constexpr int kSharedWidth = 520;
constexpr int kBetweenPanels = 40;
constexpr int kBetweenParts = 14;

// A panel, and the canvas that it and the words around it are drawn on.
struct Column {
  const Story* story;
  Panel panel;
  Canvas canvas{};
};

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

// An actor has the same colour in every panel.
std::vector<Column> columns_of(const Figure& figure) {
  std::map<std::string, size_t> actors;
  std::vector<Column> columns;
  for (const Story& story : figure.stories) {
    std::vector<std::string> colours;
    colours.reserve(story.lanes.size());
    for (const std::string& lane : story.lanes)
      colours.push_back(colour(actors.emplace(lane, actors.size()).first->second));
    columns.push_back({&story, Panel(story, colours, figure.stories.size() == 1 ? kFullWidth : kSharedWidth)});
  }
  return columns;
}

int draw_title(Column& column, int top) {
  Paragraphs words(column.panel.width());
  words.add(column.story->title, kHeading);
  words.add(column.story->description, kAside);
  column.canvas.text({0, top}, words);
  return top + words.height() + 10;
}

int draw_verdict(Column& column, int top) {
  const Story& story = *column.story;
  const Box badge{0, top, width_of(story.verdict, kLabel.font) + 16, 21};
  column.canvas.box(badge, fmt::format("badge {}", class_of(story.tone)), 4);
  column.canvas.text({badge.centre().x, top + 15}, story.verdict, "label middle inverse");
  const int left = badge.right() + 10;
  Paragraphs words(column.panel.width() - left);
  words.add(story.saved->property, kStrong);
  words.add(story.summary, kAside);
  for (const std::string& sentence : story.opening) words.add(sentence, kAside);
  column.canvas.text({left, top + 2}, words);
  return top + std::max(badge.height, words.height() + 2) + kBetweenParts;
}

int draw_own_chart(Column& column, int top) {
  if (events_of(*column.story->saved).empty()) return top;
  return draw_chart(column.canvas, {column.story}, top, column.panel.width()) + kBetweenParts;
}

// The names come again now and then, so that a long run can be read from any point.
void place_rows(const Figure& figure, std::vector<Column>& columns, int top) {
  constexpr size_t kLinesUnderNames = 14;
  constexpr size_t kFewestLines = 5;
  for (size_t index = 0; index < std::max<size_t>(figure.lines.size(), 1); ++index) {
    if (index == 0 || (index % kLinesUnderNames == 0 && index + kFewestLines <= figure.lines.size())) {
      top += index == 0 ? 0 : kBetweenParts;
      int height = 0;
      for (Column& column : columns) {
        column.panel.place_names(top);
        height = std::max(height, column.panel.names_height());
      }
      top += height + 4;
    }
    if (figure.lines.empty()) return;
    const Figure::Line& line = figure.lines[index];
    int above = 0;
    int height = 0;
    for (size_t column = 0; column < columns.size(); ++column) {
      if (!line[column]) continue;
      above = std::max(above, columns[column].panel.room_above(*line[column]));
      height = std::max(height, columns[column].panel.height_of(*line[column]));
    }
    for (size_t column = 0; column < columns.size(); ++column) {
      if (line[column]) columns[column].panel.place(*line[column], top + above);
    }
    top += above + height;
  }
}

int draw_ending(Column& column, int top) {
  constexpr int kInset = 12;
  const Story& story = *column.story;
  const int width = column.panel.width();
  if (!story.closing.empty()) {
    Paragraphs words(width - 2 * kInset);
    for (const std::string& sentence : story.closing)
      words.add(sentence, &sentence == story.closing.data() ? kStrong : kBody);
    const Box banner{0, top, width, words.height() + 2 * kInset - 4};
    column.canvas.add(R"(<g class="outcome {}">)", class_of(story.tone));
    column.canvas.box(banner, "card marked");
    column.canvas.text({kInset, top + kInset - 2}, words);
    column.canvas.add("</g>");
    top = banner.bottom() + 8;
  }
  Paragraphs note(width);
  note.add(story.hidden, kAside);
  column.canvas.text({0, top}, note);
  return top + note.height();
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
  int left = 0;
  const auto explain = [&](const char* classes, Tip tip, const char* meaning) {
    canvas.line({{left, top + 10}, {left + 36, top + 10}}, classes, tip);
    canvas.text({left + 42, top + 14}, meaning, "aside");
    left += 42 + width_of(meaning, kAside.font) + 20;
  };
  if (has_arrow(&trace::Step::delivers)) explain("arrow neutral key", Tip::Arrow, "a write reaches a cache");
  if (has_arrow(&trace::Step::lacks)) explain("missed stale key", Tip::Cross, "a write has not reached the cache yet");
  return left == 0 ? top : top + 18;
}

int draw_columns(Canvas& canvas, const Figure& figure, std::vector<Column>& columns, int top, bool own_charts) {
  const auto draw_level = [&](int (*part)(Column&, int)) {
    int bottom = top;
    for (Column& column : columns) bottom = std::max(bottom, part(column, top));
    top = bottom;
  };
  const int start = top;
  draw_level(draw_title);
  draw_level(draw_verdict);
  if (own_charts) draw_level(draw_own_chart);
  place_rows(figure, columns, top);
  draw_level([](Column& column, int) { return draw_ending(column, column.panel.draw(column.canvas) + 10); });
  int left = 0;
  for (const Column& column : columns) {
    if (left > 0) canvas.line({{left - kBetweenPanels / 2, start}, {left - kBetweenPanels / 2, top}}, "grid");
    canvas.add("<g class=\"panel\" transform=\"translate({})\">\n{}</g>", left, column.canvas.markup());
    left += column.panel.width() + kBetweenPanels;
  }
  return draw_legend(canvas, figure, top);
}

// For those who cannot see it.
std::string description_of(const Figure& figure) {
  std::vector<std::string> sentences;
  for (const Story& story : figure.stories) {
    sentences.push_back(fmt::format("{}: {}.", story.headline(), story.summary));
    sentences.insert(sentences.end(), story.closing.begin(), story.closing.end());
  }
  return join(sentences, " ");
}

}  // namespace

std::string name_of(const Figure& figure) {
  std::vector<std::string> titles(figure.stories.size());
  std::ranges::transform(figure.stories, titles.begin(), &Story::title);
  return figure.title.empty() ? join(titles, " | ") : figure.title;
}

std::string draw_picture(const Figure& figure, bool always_lanes) {
  require_drawable(figure);
  std::vector<const Story*> stories(figure.stories.size());
  std::ranges::transform(figure.stories, stories.begin(), [](const Story& story) { return &story; });
  const bool share_chart = stories.size() > 1 && are_of_one_rate(stories);
  std::vector<Column> columns = share_chart && !always_lanes ? std::vector<Column>() : columns_of(figure);
  int width = -kBetweenPanels;
  for (const Column& column : columns) width += column.panel.width() + kBetweenPanels;
  width = std::max(width, kFullWidth);

  Canvas canvas;
  Paragraphs title(width);
  title.add(figure.title, kBanner);
  canvas.text({0, 0}, title);
  int bottom = title.height() == 0 ? 0 : title.height() + kBetweenParts;
  if (share_chart) bottom = draw_chart(canvas, stories, bottom, kFullWidth);
  if (share_chart && always_lanes) bottom += 2 * kBetweenParts;
  if (!columns.empty()) bottom = draw_columns(canvas, figure, columns, bottom, !share_chart);

  // It has a background of its own, so that it can be read where the page's theme is not the system's.
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" class="kuberace" role="img" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<title>{2}</title>
<desc>{3}</desc>
<style>
{4}</style>
<rect class="paper" width="{0}" height="{1}" rx="8"/>
<g transform="translate({5} {5})">
{6}</g>
</svg>
)svg",
      width + 2 * kBorder, bottom + 2 * kBorder, xml_text(name_of(figure)), xml_text(description_of(figure)),
      assets().at("picture.css"), kBorder, canvas.markup());
}

std::string to_svg(const Request& request) { return draw_picture(compose(request, Detail::Folded), false); }

}  // namespace kr::drawing
