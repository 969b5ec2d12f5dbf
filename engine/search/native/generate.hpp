#pragma once

#include <span>
#include <string>

#include "search/interpreter/tape.hpp"

namespace kr::native {

// The tapes as C with vector types, in an array of functions named kr_tapes. It holds numbers only, and none of the
// user's text.
std::string generate_c(std::span<const interpreter::Tape> tapes);

}  // namespace kr::native
