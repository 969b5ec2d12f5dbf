// Proves invariants with Z3, or refutes them with a run.
#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "check/smt/certificate.hpp"
#include "core/family.hpp"

namespace kr::prove {

struct Options {
  check::Options check{};                   // Its `properties` are invariants, and there is at least one.
  std::uint64_t first_look = 200'000;       // How many states the explorer may list before Z3 takes over.
  std::uint64_t most_listed = 4'000'000;    // And how many later, for each claim, to guide its proof.
  Millis patience = 20'000;                 // For each invariant, unless there is `time`.
  std::optional<Millis> time{};             // To share among the invariants.
  smt::Certificate* certificate = nullptr;  // Gets the obligations of what is proved.
};

// `model` is what `family` gives with no variation. A property holds only if it is proved, and then has a `proof`. Like
// check::check, it returns what it has if the budget runs out, and throws InternalError if Z3 and the search disagree.
check::Result prove(const core::Model& model, const core::Family& family, const Options& options, Budget& budget);

}  // namespace kr::prove
