// Proves invariants however many members each symmetric type has.
#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "check/smt/certificate.hpp"
#include "core/family.hpp"
#include "language/syntax/ast.hpp"

namespace kr::any_size {

// `family` compiles `program` with `settings`. `options.properties` names the invariants, and is not empty. Like
// check::check, it returns what it has if the budget runs out. Throws InputError for a construct that has no meaning at
// any size. Adds to `certificate`, if there is one.
check::Result prove(const syntax::Program& program, const Settings& settings, const core::Family& family,
                    const check::Options& options, Budget& budget, smt::Certificate* certificate);

}  // namespace kr::any_size
