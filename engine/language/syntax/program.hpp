// Gathers a model's files by following its imports.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "language/syntax/ast.hpp"

namespace kr::syntax {

// Throws InputError, as do the next two.
Program load_program(const std::vector<Path>& roots, const Files& files);

// With one more file of the library, and what that imports. It refers to `base`, which is not parsed again.
Program extend_program(const Program& base, const Path& root, const Files& files);

// A model in one string, with no imports.
Program parse_program(std::string name, std::string text);

}  // namespace kr::syntax
