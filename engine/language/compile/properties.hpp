#pragma once

#include "language/compile/elaborator.hpp"

namespace kr::compile {

// What its declaration says without being evaluated.
core::Property heading_of(const Symbol& symbol);

// Once every action has been built, since a rate names some.
core::Property build_property(Elaborator& elaborator, const Symbol& symbol);

}  // namespace kr::compile
