// What other languages, and the prompt's own tables, spell differently.
#pragma once

#include "runs/explore/design.hpp"

namespace kr::explore {

// For a condition that has been refused as it stands: the same in this language's spelling, as far as that is plain.
// A variable that nothing binds, as in p.status.phase, goes under `quantifier`, unless that is empty.
std::string respell(const Design& design, const std::string& text, const std::string& quantifier);

}  // namespace kr::explore
