// A figure as an <svg> element, which is a file of its own and a part of the HTML page.
#pragma once

#include "report/render/figure.hpp"

namespace kr::drawing {

// Several worst cases of one rate share a chart, which is then the whole picture unless `always_lanes`.
std::string draw_picture(const Figure& figure, bool always_lanes);

// What the picture or the page is called.
std::string name_of(const Figure& figure);

}  // namespace kr::drawing
