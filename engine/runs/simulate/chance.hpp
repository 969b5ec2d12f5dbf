#pragma once

#include <cstdint>

#include "runs/simulate/outing.hpp"

namespace kr::simulate {

// The guide of one random run. The same seed and number give the same choices with any compiler.
Guide by_chance(walk::Walker& walker, std::uint64_t seed, std::uint64_t number, size_t most_steps);

}  // namespace kr::simulate
