// SVG's elements, in whole pixels. Their looks are classes of assets/picture.css.
#pragma once

#include <fmt/core.h>

#include <map>

#include "report/render/measure.hpp"

namespace kr::drawing {

// The files in assets/, by name.
std::map<std::string, std::string> assets();

// Any bytes as text, for an element or a quoted attribute of XML or HTML.
std::string xml_text(std::string_view text);

// JSON for a <script> element. With no "<" in it, nothing can end the element.
std::string script_text(std::string_view json);

struct Point {
  int x = 0;
  int y = 0;
};

struct Box {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] int right() const { return left + width; }
  [[nodiscard]] int bottom() const { return top + height; }
  [[nodiscard]] Point centre() const { return {left + width / 2, top + height / 2}; }
};

// A class of the style sheet, with the font that it sets.
struct Style {
  const char* name;
  Font font;
  int leading;
};

constexpr Style kBanner{"banner", {Font::Face::Bold, 21}, 28};
constexpr Style kHeading{"heading", {Font::Face::Bold, 17}, 23};
constexpr Style kBody{"body", {Font::Face::Plain, 13}, 17};
constexpr Style kStrong{"strong", {Font::Face::Bold, 13}, 17};
constexpr Style kAside{"aside", {Font::Face::Plain, 12}, 16};
constexpr Style kLabel{"label", {Font::Face::Bold, 12}, 15};
constexpr Style kChange{"change", {Font::Face::Plain, 11}, 14};

// Wrapped text in several styles, one under another.
class Paragraphs {
 public:
  explicit Paragraphs(int width) : width_(width) {}

  // `more` is further classes.
  void add(std::string_view text, const Style& style, std::string_view more = {});
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int widest() const { return widest_; }

 private:
  friend class Canvas;
  struct Line {
    std::string text;
    std::string classes;
    int baseline;
  };

  int width_;
  int height_ = 0;
  int widest_ = 0;
  std::vector<Line> lines_;
};

enum class Tip { None, Arrow, Cross };

class Canvas {
 public:
  // Markup, as it is.
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    markup_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void box(const Box& box, std::string_view classes, int radius = 6);
  void dot(Point centre, int radius, std::string_view classes);
  void text(Point baseline, std::string_view text, std::string_view classes);
  void text(Point top, const Paragraphs& paragraphs);
  // Through points that are level with, or directly above or below, the one before. Corners are rounded.
  void line(const std::vector<Point>& points, std::string_view classes, Tip tip = Tip::None);

  [[nodiscard]] const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

// The class of the nth colour.
std::string colour(size_t index);

}  // namespace kr::drawing
