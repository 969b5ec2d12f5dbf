// Unicode's marks, embeddings, overrides and isolates are invisible, and can make one name read as another.
#pragma once

#include <string>
#include <string_view>

namespace kr {

// With each of them spelt out, as in "\u202e". That is JSON's escape too, so a JSON document keeps its meaning.
// `printable` includes this.
std::string with_directions_escaped(std::string_view text);

}  // namespace kr
