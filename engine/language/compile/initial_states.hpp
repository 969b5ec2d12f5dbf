#pragma once

#include "language/compile/actions.hpp"

namespace kr::compile {

// Every state that one `init` block can make of one of `states`.
std::vector<core::State> apply_init(ActionBuilder& builder, const Machine& machine, const Symbol& block,
                                    const std::vector<core::State>& states);

}  // namespace kr::compile
