// Why an action can or cannot be taken, in the model's own words.
#pragma once

#include <string>
#include <vector>

#include "runs/explore/design.hpp"
#include "runs/explore/walk.hpp"

namespace kr::explore {

struct Explanation {
  std::string verdict;
  std::vector<std::string> reasons{};  // Each conjunct of its guard that is false, with the values that make it so.
};

// Where the walk stands.
Explanation explain(const Design& design, const Walk& walk, Instance instance);

}  // namespace kr::explore
