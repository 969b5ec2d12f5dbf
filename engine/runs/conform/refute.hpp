// Shows that no run gets past an observation, without listing all that the other actors can be in the middle of.
//
// It starts from an abstraction that keeps only what is observed. While that has a run through the observation, it
// brings back the slots that the steps behind the last one have had to guess.
#pragma once

#include "runs/conform/problem.hpp"

namespace kr::conform {

struct Refutation {
  bool holds = false;
  std::uint64_t states = 0;
};

// Some run must reach the stage. Each search gives up after `patience` states without progress. Throws Stopped.
Refutation refute(const Problem& problem, size_t stage, std::uint64_t patience, Budget& budget);

}  // namespace kr::conform
