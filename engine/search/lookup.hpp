// Looks for a goal among the states of a search that was made for other goals.
#pragma once

#include "search/space.hpp"

namespace kr::search {

// A shortest run to one of `asking`'s goals, if the space has any. The goal may read only slots that the space has, may
// name only actions that it has, and must treat its twins alike.
std::optional<core::Run> look_up(Space& space, const Problem& asking, size_t goal);

}  // namespace kr::search
