#pragma once

#include "proof/reach/reach.hpp"

namespace kr::solve {

// Whether a run can go wrong, or else violate the property or be its witness. For a rate or a deadline, the model gets
// a monitor that picks a moment and times what follows. Nothing for other liveness, which no finite run violates.
std::optional<reach::Question> as_reachability(const core::Model& open, size_t property, bool with_limits);

}  // namespace kr::solve
