#pragma once

#include "language/compile/elaborator.hpp"

namespace kr::compile {

// Once every action has been built, since a rate names some.
core::Property build_property(Elaborator& elaborator, const Symbol& symbol);

}  // namespace kr::compile
