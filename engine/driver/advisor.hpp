// Gives each counterexample that blames an object its related objects, its fields and the remedies that pass a trial.
#pragma once

#include "driver/checker.hpp"

namespace kr::driver {

// Each trial has what is left of `limits.time`. Without limits there are no trials. Changes no verdict.
void advise(check::Result& result, const kube::Subject& subject, Checker& checker,
            const std::optional<Budget::Limits>& limits);

}  // namespace kr::driver
