// From the claims, as far as they got, to verdicts.
#pragma once

#include "proof/prove/claim.hpp"
#include "proof/prove/edition.hpp"
#include "proof/prove/prove.hpp"

namespace kr::prove {

// What the proofs can cover.
struct Scope {
  const Edition& closed;
  const std::vector<std::string>& stuck;  // Scope parameters that could not be left open.
  bool restricted = false;                // The model does not accept every value of those that could.
};

// `result` has the violations, and the limits that were reached.
void conclude(const Claims& claims, const Scope& scope, const Options& options, check::Result& result);

}  // namespace kr::prove
