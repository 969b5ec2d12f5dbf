#pragma once

#include <functional>

#include "core/model.hpp"

namespace kr::core {

// Compiles one source again, with other values, unknowns or sizes. Throws InputError. Slots and actions have the same
// numbers whether a parameter is open or not, unless it decides whether controllers restart.
using Family = std::function<Model(const Variation&)>;

}  // namespace kr::core
