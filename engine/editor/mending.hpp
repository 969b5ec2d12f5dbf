// Makes half-typed text fit for the compiler's own parser, by closing brackets and blanking what it refuses. Whatever
// stays keeps its position.
#pragma once

#include <string>

#include "language/syntax/ast.hpp"

namespace kr::editor {

// The parser alone: no import is followed, and nothing is lowered. Throws InputError.
syntax::File parsed(SourceFile file);

// It parses, unless the text has more faults than are worth mending.
std::string mended(const std::string& text);

// The same, and if it parsed already, less the block at that line, which a later stage has refused.
std::string mended_at(const std::string& text, int line);

}  // namespace kr::editor
