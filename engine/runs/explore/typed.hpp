// A property as it was typed, and the declaration that it comes to.
#pragma once

#include "runs/explore/names.hpp"

namespace kr::explore {

struct Typed {
  std::string keyword;  // "invariant", "reachable", "liveness" or "rate".
  std::string name;     // Empty if it was given none.
  std::string text;     // The condition, or else all that follows the name in a declaration.
  bool is_declaration = false;
};

// From "CONDITION", "NAME: CONDITION", or the rest of a declaration as a model would have it. These throw InputError.
Typed read_typed(std::string keyword, std::string_view text);

// The text of a .kr file that declares them all.
std::string declarations_of(const std::vector<Typed>& properties, const Names& names);

struct Fitted {
  core::Model model;  // The design's, with this as its last property.
  evaluate::Claim* claim;
};
// Throws InputError, also if the design is too large to search.
Fitted fit(Design& design, const Names& names, const Typed& property);

// Whether more lines are to come: the first ends in "{", and the brackets are not yet closed.
bool is_unfinished(std::string_view text);

}  // namespace kr::explore
