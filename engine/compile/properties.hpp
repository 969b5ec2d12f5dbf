#pragma once

#include "compile/elaborator.hpp"

namespace kr::compile {

// Liveness and rates are type-checked, and come back without cases.
core::Property build_property(Elaborator& elaborator, const Symbol& symbol);

}  // namespace kr::compile
