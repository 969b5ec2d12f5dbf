// Ways for arrows to get from one card to a later one without crossing those between.
#pragma once

#include "report/render/canvas.hpp"

namespace kr::drawing {

class Router {
 public:
  // The cards are in order down the page, and no two are level. Arrows stay from `left` to `right`, where no card is.
  Router(std::vector<Box> cards, int left, int right) : cards_(std::move(cards)), left_(left), right_(right) {}

  // Ask in the order of `to`. It keeps clear of the earlier arrows where it can.
  std::vector<Point> route(size_t from, size_t to);

 private:
  std::vector<Box> cards_;
  int left_;
  int right_;
  std::map<int, int> taken_to_;  // For each x, how far down an arrow has used it.
};

}  // namespace kr::drawing
