// One story in brief: a line for each step, beside a small graph of what depends on what.
#pragma once

#include "report/render/canvas.hpp"
#include "report/render/story.hpp"

namespace kr::drawing {

// Like a Panel, it is measured first and then told where its rows go.
class Strip {
 public:
  // `colours` has a class for each lane.
  Strip(const Story& story, std::vector<std::string> colours, int width);

  [[nodiscard]] int room_above(size_t row) const;
  [[nodiscard]] int height_of(size_t row) const { return boxes_[row].height; }
  void place(size_t row, int top) { boxes_[row].top = top; }

  void draw(Canvas& canvas) const;

 private:
  [[nodiscard]] Point dot_of(size_t row) const;
  [[nodiscard]] Paragraphs actor_of(const Row& row) const;
  [[nodiscard]] Paragraphs words_of(const Row& row) const;
  [[nodiscard]] Paragraphs loop_words() const;
  void draw_loop(Canvas& canvas) const;
  void draw_links(Canvas& canvas, size_t row) const;
  void draw_row(Canvas& canvas, size_t index) const;

  const Story* story_;
  std::vector<std::string> colours_;
  int width_;
  // Where the numbers and the times end, and where the actors and the words begin.
  int numbers_x_ = 0;
  int times_x_ = 0;
  int actors_x_ = 0;
  int words_x_ = 0;
  std::vector<Box> boxes_;
};

}  // namespace kr::drawing
