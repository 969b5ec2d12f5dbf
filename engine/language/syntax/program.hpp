// Gathers a model's files by following its imports.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "language/syntax/ast.hpp"

namespace kr::syntax {

// Throws InputError, as does the next.
Program load_program(const std::vector<Path>& roots, const Files& files);

// A model in one string, with no imports.
Program parse_program(std::string name, std::string text);

}  // namespace kr::syntax
