// Small random models with liveness properties, deadlines and rates. A seed gives the same model everywhere.
#pragma once

#include <cstdint>

#include "plain/generator.hpp"

namespace plain {

Specimen generate_temporal(std::uint32_t seed, Family family);

}  // namespace plain
