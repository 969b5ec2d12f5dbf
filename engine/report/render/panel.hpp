// One story as lanes: a line down the page for each actor, and on it a card for each step.
#pragma once

#include "report/render/canvas.hpp"
#include "report/render/story.hpp"

namespace kr::drawing {

// A panel is measured first, and then told where its parts go, so that those of several can be level.
class Panel {
 public:
  // `colours` has a class for each lane. The panel is about as wide as `width`, unless it has too many lanes.
  Panel(const Story& story, std::vector<std::string> colours, int width);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int names_height() const { return names_height_; }
  [[nodiscard]] int room_above(size_t row) const;
  [[nodiscard]] int height_of(size_t row) const { return cards_[row].height; }

  // The lanes' names come first, and may be shown again among the rows.
  void place_names(int top) { names_at_.push_back(top); }
  void place(size_t row, int top) { cards_[row].top = top; }

  // Returns where it ends.
  int draw(Canvas& canvas) const;

 private:
  [[nodiscard]] int lane_x(size_t lane) const;
  [[nodiscard]] Paragraphs words_of(const Row& row) const;
  [[nodiscard]] Millis wait_before(size_t row) const;
  [[nodiscard]] Paragraphs loop_words() const;
  int draw_loop(Canvas& canvas) const;
  void draw_names(Canvas& canvas, int top) const;
  void draw_time(Canvas& canvas, size_t row) const;
  void draw_arrows(Canvas& canvas) const;
  void draw_card(Canvas& canvas, size_t index) const;

  const Story* story_;
  std::vector<std::string> colours_;
  int left_ = 0;  // Of the lanes, after the times and numbers.
  int right_ = 0;
  int width_ = 0;
  int card_width_ = 0;
  int pitch_ = 0;
  int name_width_ = 0;
  int names_height_ = 0;
  std::vector<Paragraphs> names_;
  std::vector<int> names_at_;
  std::vector<Box> cards_;
};

}  // namespace kr::drawing
