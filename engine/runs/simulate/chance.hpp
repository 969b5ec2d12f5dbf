#pragma once

#include "runs/simulate/walk.hpp"

namespace kr::simulate {

// The guide of one random run. The same seed and number give the same choices with any compiler.
Guide by_chance(const core::Model& model, std::uint64_t seed, std::uint64_t number);

}  // namespace kr::simulate
