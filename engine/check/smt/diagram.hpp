#pragma once

#include "base/budget.hpp"
#include "check/smt/encoding.hpp"
#include "core/valuations.hpp"

namespace kr::smt {

// A formula that is true of exactly the table's rows. It is a decision diagram with runs of values merged, so its size
// follows the structure of the set and not the number of rows.
z3::expr describe(Encoding& encoding, const core::Pool& pool, const core::Valuations& table, Budget& budget);

}  // namespace kr::smt
