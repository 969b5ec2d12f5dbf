// Random `after` and `within` clauses.
#pragma once

#include "plain/random_system.hpp"

namespace plain {

constexpr Number kLongestDrawnWait = 3;

void draw_waits(Action& action, const Scope& scope, Dice& dice, RandomExpressions& expressions, const Traits& traits);

}  // namespace plain
