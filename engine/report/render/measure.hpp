// How wide text will be. The reader's font is unknown, so these are estimates that err on the wide side.
#pragma once

#include <string>
#include <vector>

namespace kr::drawing {

struct Font {
  enum class Face { Plain, Bold, Terminal };  // A terminal's widths are in cells, and the others' in pixels.

  Face face;
  int size;
};

int width_of(std::string_view text, Font font);

// Printable lines of at most `width`, broken at spaces, or else after punctuation, or else anywhere.
std::vector<std::string> wrap(std::string_view text, Font font, int width);

}  // namespace kr::drawing
