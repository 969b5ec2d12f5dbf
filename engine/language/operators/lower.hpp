// Turns resources, users, reconcilers and goals into plain declarations, on the templates in models/operators.
#pragma once

#include "base/files.hpp"
#include "language/operators/setup.hpp"
#include "language/syntax/ast.hpp"

namespace kr::operators {

bool has_operators(const syntax::Program& program);

// What the loader has to make room for. These two throw InputError.
Census take_census(syntax::Program program, const Setup& setup, const Files& files);

// The program has the whole library.
void lower(syntax::Program& program, const Setup& setup, const Files& files);

}  // namespace kr::operators
