#pragma once

#include <array>

#include "search/clocks.hpp"

namespace kr::search {

// A digest of all that decides which states a search holds, and what it looks for. It does not depend on file names,
// comments, or the order in which expressions were made. Checkpoints store it, so its definition is part of their
// format.
using Identity = std::array<Word, 2>;
Identity identity_of(const Problem& problem, const Tracking& tracking, bool symmetry);

}  // namespace kr::search
