// The formulas of liveness properties and rates.
#pragma once

#include "language/compile/elaborator.hpp"

namespace kr::compile {

// Of a temporal operator, taking any deadline to be finite.
core::Claim claim_of(const syntax::Expr& formula);
// The outcome of a liveness property that has no `say`. Each of `chosen` is a variable with its value.
std::string what_is_awaited(core::Claim claim, const std::string& condition, const std::vector<std::string>& chosen);

// Fills in what the temporal operator says, and the property's claim. Returns the default trigger, if there is one.
std::optional<Expr> read_liveness(Elaborator& elaborator, const syntax::Expr& formula, core::Property& property,
                                  core::Property::Case& instance);

void read_rate(Elaborator& elaborator, const syntax::Declaration& rate, core::Property::Case& instance);

}  // namespace kr::compile
