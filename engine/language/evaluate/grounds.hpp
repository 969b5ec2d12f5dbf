// The variables that give a condition its value, in words.
#pragma once

#include <string>

#include "language/evaluate/lowering.hpp"

namespace kr::evaluate {

// "pod[pod-1].phase"
std::string name_of_cell(const compile::Types& types, const Column& column, Int cell);

// "n = 2, old(n) = 1", with the term's variables as they are bound now. One false operand explains an `and`, and one
// true one an `or`. It may be empty, since it does not look inside a function that has statements.
std::string grounds_of(Lowering& lowering, Node term);

}  // namespace kr::evaluate
