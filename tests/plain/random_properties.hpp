// Random properties, most of them dull: the generator draws many and keeps the best.
#pragma once

#include "plain/random_expressions.hpp"

namespace plain {

enum class Shape { Never, Implication, Step, Reachable };

struct Aim {
  Shape shape{};
  bool careless = false;
  bool astray = false;  // Often gets a condition the wrong way round, so that no state may meet them all.
  // Conditions lean toward being false in the first of these states and true in the second, which makes traces long.
  Cells start;
  Cells goal;
};

Property draw_property(const Model& model, Dice& dice, RandomExpressions& expressions, const Aim& aim);

}  // namespace plain
