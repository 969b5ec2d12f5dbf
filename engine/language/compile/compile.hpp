// From parsed files to the core form: checks types, folds constants, and unrolls quantifiers, loops and calls.
#pragma once

#include "base/data.hpp"
#include "core/model.hpp"
#include "language/syntax/ast.hpp"

namespace kr::compile {

// Throws InputError, with the code "unsolvable" if an unknown has to be a constant.
core::Model compile(const syntax::Program& program, const Settings& settings = {}, const Inputs& inputs = {},
                    const Variation& variation = {});

// Refuses the settings that `compile` would, without compiling the rest. It passes over the value of a parameter that
// depends on a table too large to unroll.
void check_settings(const syntax::Program& program, const Settings& settings, const Inputs& inputs);

}  // namespace kr::compile
