// Random types, variables and actors: a model with no properties yet.
#pragma once

#include "plain/random_expressions.hpp"

namespace plain {

struct Traits {
  bool timed = false;
  bool race = false;      // Grown around the race of taint_delay.kr.
  bool wide = false;      // Has ranges that take many bits.
  bool careless = false;  // May fault, or stop time.
  bool limited = false;   // May use `limit`.
};

// `expressions` must draw for this model, which starts empty, with these dice.
void draw_system(Model& model, Dice& dice, RandomExpressions& expressions, const Traits& traits);

}  // namespace plain
