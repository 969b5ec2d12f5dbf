// The formulas of liveness properties and rates.
#pragma once

#include "language/compile/elaborator.hpp"

namespace kr::compile {

// Fills in what the temporal operator says, and the property's claim. Returns the default trigger, if there is one.
std::optional<Expr> read_liveness(Elaborator& elaborator, const syntax::Expr& formula, core::Property& property,
                                  core::Property::Case& instance);

void read_rate(Elaborator& elaborator, const syntax::Declaration& rate, core::Property::Case& instance);

}  // namespace kr::compile
