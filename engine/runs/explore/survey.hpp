// The values of expressions in the state that a design's stepper is in. They mean just what they would in the model.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runs/explore/names.hpp"

namespace kr::explore {

using Rows = std::vector<std::vector<std::string>>;

struct Query {
  std::string parameters;  // "p: Pod", or nothing.
  std::string where;
  std::vector<std::string> values;
  std::string origin{};
  bool has_users_text = false;  // So it may not be well typed.
};

struct Survey {
  Rows rows;                    // One for each choice of the parameters that `where` lets through.
  std::vector<Origin> origins;  // Of each.
};

// For a query in the library's terms, whose names no name of the user's hides. A value that fails is "?".
Survey survey(Design& design, const Query& query);

// As it would be typed. One value, unless a name stands for several objects. Throws InputError, also where it has none
// in this state.
std::vector<std::string> value_of(Design& design, const Names& names, std::string_view expression);

}  // namespace kr::explore
