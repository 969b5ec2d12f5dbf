// A figure as an <svg> element, which is a file of its own and a part of the HTML page.
#pragma once

#include "report/render/figure.hpp"

namespace kr::drawing {

// Several worst cases of one rate share a chart, which is then the whole picture unless `always_lanes`.
std::string draw_picture(const Figure& figure, bool always_lanes);

struct Picture {
  Figure figure;
  std::string svg{};
  int height = 0;
};

// With as many steps as fit on a screen. The figure refers to `request`.
Picture draw_brief_picture(const Request& request);

// Makes the rows of a line level, in a Panel or a Strip for each story. Returns where the line ends.
template <class Layout>
int place_line(const Figure::Line& line, std::vector<Layout>& layouts, int top) {
  int above = 0;
  int height = 0;
  for (size_t column = 0; column < layouts.size(); ++column) {
    if (!line[column]) continue;
    above = std::max(above, layouts[column].room_above(*line[column]));
    height = std::max(height, layouts[column].height_of(*line[column]));
  }
  for (size_t column = 0; column < layouts.size(); ++column) {
    if (line[column]) layouts[column].place(*line[column], top + above);
  }
  return top + above + height;
}

}  // namespace kr::drawing
