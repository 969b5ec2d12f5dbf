#include "report/render/frame.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "report/render/chart.hpp"

namespace kr::drawing {
namespace {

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

int Frame::draw_title(int top) {
  Paragraphs words(width);
  words.add(story->title, kHeading);
  words.add(story->description, kAside);
  canvas.text({0, top}, words);
  return top + words.height() + 10;
}

int Frame::draw_verdict(int top) {
  const Box badge{0, top, width_of(story->verdict, kLabel.font) + 16, 21};
  canvas.box(badge, fmt::format("badge {}", class_of(story->tone)), 4);
  canvas.text({badge.centre().x, top + 15}, story->verdict, "label middle inverse");
  const int left = badge.right() + 10;
  Paragraphs words(width - left);
  words.add(story->saved->property, kStrong);
  words.add(story->summary, kAside);
  for (const std::string& sentence : story->opening) words.add(sentence, kAside);
  canvas.text({left, top + 2}, words);
  return top + std::max(badge.height, words.height() + 2) + kBetweenParts;
}

int Frame::draw_own_chart(int top) {
  if (events_of(*story->saved).empty()) return top;
  return draw_chart(canvas, {story}, top, width) + kBetweenParts;
}

int Frame::draw_ending(int top) {
  constexpr int kInset = 12;
  if (!story->closing.empty()) {
    Paragraphs words(width - 2 * kInset);
    for (const std::string& sentence : story->closing)
      words.add(sentence, &sentence == story->closing.data() ? kStrong : kBody);
    const Box banner{0, top, width, words.height() + 2 * kInset - 4};
    canvas.add(R"(<g class="outcome {}">)", class_of(story->tone));
    canvas.box(banner, "card marked");
    canvas.text({kInset, top + kInset - 2}, words);
    canvas.add("</g>");
    top = banner.bottom() + 8;
  }
  Paragraphs note(width);
  note.add(story->hidden, kAside);
  canvas.text({0, top}, note);
  return top + note.height();
}

int draw_level(std::vector<Frame>& frames, int (Frame::*part)(int), int top) {
  int bottom = top;
  for (Frame& frame : frames) bottom = std::max(bottom, (frame.*part)(top));
  return bottom;
}

void add_frames(Canvas& canvas, const std::vector<Frame>& frames, int top, int bottom) {
  int left = 0;
  for (const Frame& frame : frames) {
    if (left > 0) canvas.line({{left - kBetweenPanels / 2, top}, {left - kBetweenPanels / 2, bottom}}, "grid");
    canvas.add("<g class=\"panel\" transform=\"translate({})\">\n{}</g>", left, frame.canvas.markup());
    left += frame.width + kBetweenPanels;
  }
}

int draw_banner(Canvas& canvas, const Figure& figure, int width) {
  Paragraphs title(width);
  title.add(figure.title, kBanner);
  canvas.text({0, 0}, title);
  return title.height() == 0 ? 0 : title.height() + kBetweenParts;
}

void Legend::explain(const char* classes, Tip tip, const char* meaning) {
  canvas_.line({{left_, top_ + 10}, {left_ + 36, top_ + 10}}, classes, tip);
  canvas_.text({left_ + 42, top_ + 14}, meaning, "aside");
  left_ += 42 + width_of(meaning, kAside.font) + 20;
}

std::vector<std::string> Palette::colours_of(const Story& story) {
  std::vector<std::string> colours;
  colours.reserve(story.lanes.size());
  for (const std::string& lane : story.lanes)
    colours.push_back(colour(actors_.emplace(lane, actors_.size()).first->second));
  return colours;
}

const char* class_of(Tone tone) {
  if (tone == Tone::Neutral) return "neutral";
  return tone == Tone::Bad ? "bad" : "good";
}

// It has a background of its own, so that it can be read where the page's theme is not the system's.
std::string as_svg(const Figure& figure, const Canvas& canvas, int width, int height) {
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
      width + 2 * kBorder, height + 2 * kBorder, xml_text(name_of(figure)), xml_text(description_of(figure)),
      assets().at("picture.css"), kBorder, canvas.markup());
}

}  // namespace kr::drawing
