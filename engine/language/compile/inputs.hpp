#pragma once

#include "base/data.hpp"
#include "language/compile/machine.hpp"

namespace kr::compile {

// The value that the loader's data stands for. Refuses data that does not fit the type declared at `span`.
Value read_input(Machine& machine, const Data& data, const Type* type, const Span& span);

// Whether a number in the loader's data can stand for a value of this type.
bool takes_number(const Type* type, Int number);
[[noreturn]] void refuse_table(const Type* type, const Span& span);

}  // namespace kr::compile
