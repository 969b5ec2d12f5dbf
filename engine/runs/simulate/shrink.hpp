// Takes steps out of a walk for as long as it still shows the same thing. The result is short, but a shorter run may
// go another way altogether.
#pragma once

#include "runs/simulate/lookout.hpp"

namespace kr::simulate {

struct Specimen {
  Walk walk;
  Sighting sighting;

  // With neither states nor times.
  [[nodiscard]] core::Run run() const;
};

using Spotter = std::function<std::optional<Sighting>(const Walk&)>;

// Each is shorter than the one before, and the first is `found`. It returns what it has if the budget runs out.
std::vector<Specimen> shrink(const search::Problem& problem, Strider& strider, const Spotter& spot, Specimen found);

}  // namespace kr::simulate
