// Mermaid's sequence diagram, or its line chart for a rate.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/render/chart.hpp"
#include "report/render/render.hpp"

namespace kr::drawing {
namespace {

// Whatever might mean something to Mermaid, HTML or Markdown becomes one of Mermaid's numbered entities.
std::string mermaid_text(std::string_view text) {
  constexpr std::string_view kHarmless = " .,-+=/()[]_?!";
  std::string escaped;
  for (const char letter : printable(text)) {
    const auto code = static_cast<unsigned char>(letter);
    const bool stays = code > '~' || std::isalnum(code) != 0 || kHarmless.find(letter) != std::string_view::npos;
    escaped += stays ? std::string(1, letter) : fmt::format("#{};", code);
  }
  return escaped.find_first_not_of(' ') == std::string::npos ? "#32;" : escaped;
}

// Mermaid makes a note as wide as its longest line.
std::string mermaid_lines(const std::vector<std::string>& paragraphs, int width) {
  std::vector<std::string> lines;
  for (const std::string& paragraph : paragraphs) {
    for (const std::string& line : wrap(paragraph, {Font::Face::Terminal, 1}, width))
      lines.push_back(mermaid_text(line));
  }
  return lines.empty() ? mermaid_text("") : join(lines, "<br/>");
}

std::string statements_for(const Story& story, const Row& row, const std::string& everyone) {
  constexpr int kNoteWidth = 40;
  if (row.kind == Row::Kind::Fold) return fmt::format("  Note over {}: {}\n", everyone, row.text);
  const bool is_step = row.kind == Row::Kind::Step;
  std::string text;
  const auto add_arrows = [&](const std::vector<size_t>& writes, const char* arrow, const char* fate) {
    for (const size_t write : writes) {
      if (const std::optional<size_t> from = story.row_of(write))
        text += fmt::format("  a{}{}a{}: step {} {}\n", story.rows[*from].lane, arrow, row.lane, write + 1, fate);
    }
  };
  if (is_step) {
    add_arrows(story.step(row).delivers, "->>", "arrives");
    add_arrows(story.step(row).lacks, "--x", "has not arrived");
  }
  std::vector<std::string> words = story.brief_changes(row);
  words.insert(words.begin(), is_step ? fmt::format("{}. ({}) {}", Story::number(row), story.time(row), row.text)
                                      : fmt::format("{}. {}", Story::number(row), row.text));
  words.insert(words.end(), {row.warning, row.remark});
  text += fmt::format("  Note over a{}: {}\n", row.lane, mermaid_lines(words, kNoteWidth));
  if (!row.violates && row.warning.empty()) return text;
  // Translucent, to suit either theme.
  const char* shade = is_step || story.tone != Tone::Good ? "240, 180, 41" : "46, 160, 67";
  return fmt::format("  rect rgba({}, 0.25)\n{}  end\n", row.violates ? "248, 81, 73" : shade, text);
}

std::string sequence_diagram(const Story& story) {
  constexpr int kWidestNote = 80;
  std::string text = fmt::format("sequenceDiagram\n  title {}\n", mermaid_text(story.title));
  for (size_t lane = 0; lane < story.lanes.size(); ++lane)
    text += fmt::format("  participant a{} as {}\n", lane, mermaid_text(story.lanes[lane]));
  if (story.lanes.empty()) text += "  participant a0 as no steps\n";
  const std::string everyone = story.lanes.size() > 1 ? fmt::format("a0,a{}", story.lanes.size() - 1) : "a0";
  const auto note_across = [&](const std::vector<std::string>& sentences) {
    const int width = std::min(kWidestNote, 20 * std::max(2, static_cast<int>(story.lanes.size())));
    return fmt::format("  Note over {}: {}\n", everyone, mermaid_lines(sentences, width));
  };
  if (!story.opening.empty()) text += note_across(story.opening);
  for (size_t index = 0; index < story.rows.size(); ++index) {
    const Row& row = story.rows[index];
    if (row.opens_loop) text += fmt::format("  loop {}\n", mermaid_text(story.loop));
    text += statements_for(story, row, everyone);
    if (row.in_loop && (index + 1 == story.rows.size() || !story.rows[index + 1].in_loop)) text += "  end\n";
  }
  std::vector<std::string> ending{story.headline(), story.summary};
  ending.insert(ending.end(), story.closing.begin(), story.closing.end());
  ending.push_back(story.hidden);
  return text + note_across(ending);
}

// Mermaid spaces a line's points evenly, so the count is sampled.
std::string line_chart(const Story& story, const std::vector<Event>& events) {
  constexpr Millis kSamples = 120;
  const Millis window = std::clamp<Millis>(story.saved->window, 1, kLongestDuration);
  std::vector<std::int64_t> totals;
  for (Millis sample = 0; sample <= kSamples; ++sample)
    totals.push_back((std::ranges::upper_bound(events, window * sample / kSamples, {}, &Event::time) - 1)->total);
  const std::int64_t allowed = story.saved->allowed.value();
  return fmt::format(R"chart(---
config:
  themeVariables:
    xyChart:
      plotColorPalette: "#2f81f7, #e5534b"
---
xychart-beta
  title "{}"
  x-axis "seconds since the first: {}" 0 --> {:.3f}
  y-axis "{}" 0 --> {}
  line [{}]
  line [{}]
)chart",
                     mermaid_text(story.title), mermaid_text(story.summary), static_cast<double>(window) / 1000,
                     mermaid_text(story.saved->property), std::max(allowed, totals.back()), fmt::join(totals, ", "),
                     fmt::join(std::vector(totals.size(), allowed), ", "));
}

}  // namespace

std::string to_mermaid(const Request& request) {
  constexpr size_t kLongestDiagram = 50'000;  // Mermaid's maxTextSize, which a diagram cannot raise for itself.
  require_one_trace(request, "mermaid");
  const Figure figure = compose(request, Detail::Folded);
  const Story& story = figure.stories[0];
  const std::vector<Event> events = events_of(*story.saved);
  std::string text = events.empty() ? sequence_diagram(story) : line_chart(story, events);
  if (text.size() > kLongestDiagram) {
    refuse("too-large",
           fmt::format("Mermaid draws at most {}, and this diagram has {}", counted(kLongestDiagram, "character"),
                       fmt::group_digits(text.size())),
           {}, "use --hide, or --format svg");
  }
  return text;
}

}  // namespace kr::drawing
