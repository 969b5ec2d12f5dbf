// What stands around a story's steps in a picture, and the <svg> element around the whole.
#pragma once

#include "report/render/canvas.hpp"
#include "report/render/figure.hpp"

namespace kr::drawing {

constexpr int kBorder = 20;
constexpr int kFullWidth = 820;  // With the border, what GitHub shows of a README unscaled.
constexpr int kSharedWidth = 520;
constexpr int kBetweenPanels = 40;
constexpr int kBetweenParts = 14;

// One story's part of the picture. Each function draws from `top`, and returns where it ends.
struct Frame {
  const Story* story;
  int width;
  Canvas canvas{};

  int draw_title(int top);
  int draw_verdict(int top);
  int draw_own_chart(int top);
  int draw_ending(int top);
};

// Draws that part of each, and returns where the longest ends.
int draw_level(std::vector<Frame>& frames, int (Frame::*part)(int), int top);

// Sets them side by side, with a rule from `top` to `bottom` between them.
void add_frames(Canvas& canvas, const std::vector<Frame>& frames, int top, int bottom);

// The figure's own title, if it has one.
int draw_banner(Canvas& canvas, const Figure& figure, int width);

// A line of keys, each to the right of the last.
class Legend {
 public:
  Legend(Canvas& canvas, int top) : canvas_(canvas), top_(top) {}

  void explain(const char* classes, Tip tip, const char* meaning);
  [[nodiscard]] int bottom() const { return left_ == 0 ? top_ : top_ + 18; }

 private:
  Canvas& canvas_;
  int top_;
  int left_ = 0;
};

// An actor has the same colour in every story.
class Palette {
 public:
  std::vector<std::string> colours_of(const Story& story);

 private:
  std::map<std::string, size_t> actors_;
};

const char* class_of(Tone tone);

// The size is without the border.
std::string as_svg(const Figure& figure, const Canvas& canvas, int width, int height);

}  // namespace kr::drawing
