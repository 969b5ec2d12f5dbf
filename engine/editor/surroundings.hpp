// What encloses a token: the actor, the brackets and the local names. It is read from the tokens, since the line that
// is being typed seldom parses, and the syntax tree does not say where anything ends.
#pragma once

#include "editor/keywords.hpp"
#include "editor/text.hpp"

namespace kr::editor {

struct Local {
  size_t token = 0;
  std::string type;  // As written, like the value. Either may be empty.
  std::string value;
};

struct Surroundings {
  size_t declaration = 0;  // The first token of the one at the top of the file.
  std::string actor;
  std::string reconciled;        // The kind, in a reconciler.
  std::vector<size_t> brackets;  // The tokens that are open, outermost first.
  std::vector<Local> locals;     // Innermost last.
  bool is_among_members = false;
};

// After this many tokens.
Surroundings surroundings_after(const Text& text, size_t tokens);

// The first token of `a.b[i].c(x)`, given its last.
size_t start_of_path(const Text& text, size_t last);

}  // namespace kr::editor
