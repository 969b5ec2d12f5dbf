// Most ways to break a liveness property end at rest. Whether a state is at rest does not depend on any name, so the
// first search finds these with symmetry, and learns early which clocks it needs.
#pragma once

#include "check/refiner.hpp"
#include "search/space.hpp"

namespace kr::check {

class Rests {
 public:
  // Each of `violations` says in which states to rest is to break one claim. Adds a probe to the problem.
  Rests(search::Problem& problem, core::Probe violations);

  void look_at_level(search::Space& space, Refiner& refiner);

  // A shortest one, if there is any.
  [[nodiscard]] const std::optional<core::Run>& run(size_t claim) const { return runs_[claim]; }
  [[nodiscard]] bool violates(search::Stepper& stepper, size_t claim, const core::Word* state) const {
    return core::row_bit(stepper.probe_plainly(probe_, state, 1), claim);
  }

 private:
  std::vector<std::optional<core::Run>> runs_;
  size_t probe_ = 0;
};

}  // namespace kr::check
