// Gives each counterexample that blames an object its related objects, its fields and the remedies that pass a trial.
#pragma once

#include "driver/checker.hpp"

namespace kr::driver {

struct Errand {
  std::optional<Budget::Limits> limits{};  // Each trial has what is left of the time. Without them there are none.
  size_t remedies = 3;                     // At most, for each finding.
  // Which counterexamples are worth trials and random runs. By default, all are.
  std::function<bool(const check::PropertyResult&, const trace::Timeline&)> deserves_trials{};
};

// Changes no verdict.
void advise(check::Result& result, const kube::Subject& subject, Checker& checker, const Errand& errand);

}  // namespace kr::driver
