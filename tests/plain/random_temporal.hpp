// Random liveness properties, deadlines and rates, most of them dull: the generator draws many and keeps the best.
#pragma once

#include "plain/random_expressions.hpp"

namespace plain {

// What a deadline or a rate allows is left at 0.
Property draw_temporal(const Model& model, Dice& dice, RandomExpressions& expressions, Claim claim);

}  // namespace plain
