// Small random systems whose actors go round a few stages and get in each other's way. They are full of loops, so
// fairness and time decide much more in them than in what draw_system() yields.
#pragma once

#include "plain/random_system.hpp"

namespace plain {

// `expressions` must draw for this model, which starts empty, with these dice.
void draw_protocol(Model& model, Dice& dice, RandomExpressions& expressions, const Traits& traits);

// Makes some of the actions and steps of any model's controllers strongly fair.
void draw_fairness(Model& model, Dice& dice);

}  // namespace plain
