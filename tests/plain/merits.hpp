// What makes a temporal property worth putting to the engine.
#pragma once

#include <set>

#include "plain/checker.hpp"
#include "plain/generator.hpp"

namespace plain {

enum class Merit {
  Holds,  // And not vacuously.
  Vacuous,
  Loops,  // It is violated, and no violating run can rest.
  Rests,  // It is violated, and every violating run rests.
  LongStem,
  NeedsFairness,
  NeedsStrongFairness,
  NeedsAssumption,
  NeedsTimeToPass,  // Only loops in which time cannot pass would violate it.
  TimeMatters,      // Without the waits it has another verdict or worst case.
  FiniteAboveOne,
  Unbounded,
};

class Appraiser {
 public:
  // The specimen must outlive the appraiser.
  explicit Appraiser(const Specimen& specimen);

  [[nodiscard]] std::set<Merit> merits(const Property& property, const Answer& answer) const;

 private:
  [[nodiscard]] std::set<Merit> liveness_merits(const Property& property, const Answer& answer) const;

  const Specimen& specimen_;
  Graph only_weak_;
  Graph unfair_;
};

}  // namespace plain
