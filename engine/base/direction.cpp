#include "base/direction.hpp"

#include <fmt/core.h>
#include <utf8.h>

namespace kr {
namespace {

// The property Bidi_Control.
bool steers_direction(char32_t c) {
  return c == 0x061C || c == 0x200E || c == 0x200F || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string with_directions_escaped(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  for (const char32_t letter : utf8::utf8to32(utf8::replace_invalid(text))) {
    if (steers_direction(letter)) {
      escaped += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(letter));
    } else {
      utf8::append(letter, escaped);
    }
  }
  return escaped;
}

}  // namespace kr
