// An action's updates in terms of the packed state, for the back ends.
#pragma once

#include <vector>

#include "core/layout.hpp"

namespace kr::core {

struct Effect {
  struct Computed {
    Field field;
    Expr value;
  };
  // Each word of the successor is (word & keep) | set, with the computed fields then added.
  std::vector<Word> keep;
  std::vector<Word> set;
  std::vector<Computed> computed;
};

Effect effect_of(const Action& action, const Pool& pool, const Layout& layout);

}  // namespace kr::core
