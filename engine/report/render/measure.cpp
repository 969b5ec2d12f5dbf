#include "report/render/measure.hpp"

#include <utf8.h>

#include <algorithm>

#include "base/text.hpp"

namespace kr::drawing {
namespace {

bool is_among(char32_t letter, std::u32string_view letters) {
  return letters.find(letter) != std::u32string_view::npos;
}

// In hundredths of the font's size, after Helvetica and Arial.
int advance_of(char32_t letter, Font::Face face) {
  constexpr char32_t kFirstIdeograph = 0x2E80;  // From here on, most are square: East Asian scripts, and emoji.
  const bool is_square = letter >= kFirstIdeograph;
  if (face == Font::Face::Terminal) return is_square ? 200 : 100;
  if (is_square) return 125;
  const int extra = face == Font::Face::Bold ? 6 : 0;
  if (is_among(letter, U" ijlftI.,:;'![]/\\|")) return 29 + extra;
  if (is_among(letter, U"r-(){}\"`*")) return 36 + extra;
  if (is_among(letter, U"mwMW@%")) return 92 + extra;
  return ((letter >= U'A' && letter <= U'Z') || letter == U'&' || letter > U'~' ? 74 : 57) + extra;
}

// How much of `text` goes on its first line.
size_t first_line(std::u32string_view text, Font font, int width) {
  size_t fits = 0;
  for (int used = 0; fits < text.size(); ++fits) {
    used += advance_of(text[fits], font.face) * font.size;
    if (used > width * 100 && fits > 0) break;
  }
  if (fits == text.size()) return fits;
  // A short last word, such as a step's number, does not go on a line by itself.
  constexpr size_t kShortestLine = 4;
  const size_t space = text.rfind(U' ', std::min(fits, text.size() - std::min(text.size(), kShortestLine)));
  if (space != std::u32string_view::npos && space > 0) return space;
  if (const size_t bracket = text.rfind(U'[', fits); bracket != std::u32string_view::npos && bracket > fits / 3)
    return bracket;
  const size_t mark = text.find_last_of(U"./_-:,", fits - 1);
  return mark != std::u32string_view::npos && mark > fits / 3 ? mark + 1 : fits;
}

}  // namespace

int width_of(std::string_view text, Font font) {
  std::int64_t width = 0;
  for (const char32_t letter : utf8::utf8to32(printable(text))) width += advance_of(letter, font.face);
  return static_cast<int>((width * font.size + 99) / 100);
}

std::vector<std::string> wrap(std::string_view text, Font font, int width) {
  const std::u32string letters = utf8::utf8to32(printable(text));
  std::vector<std::string> lines;
  for (size_t at = letters.find_first_not_of(U' '); at != std::u32string::npos;) {
    const std::u32string_view rest = std::u32string_view(letters).substr(at);
    const size_t length = first_line(rest, font, width);
    lines.push_back(utf8::utf32to8(rest.substr(0, length)));
    at = letters.find_first_not_of(U' ', at + length);
  }
  return lines;
}

}  // namespace kr::drawing
