// Finds states in which time can never pass again.
//
// Call a state stalling if it enables an action that is due at once, or is due before it is allowed. Anywhere else, an
// action that is due can be taken, and is then not due again at that instant. So time can always pass again if every
// stalling state can reach one that is not, by steps that need no wait. That takes no clocks to check, and nearly
// always holds. Where it does not, the question is settled on exact zones of all the clocks.
#pragma once

#include "search/row_set.hpp"
#include "search/space.hpp"

namespace kr::search {

// After a whole search: the packed states that fail the check above.
RowSet suspected_timelocks(Space& space);

// After a whole search with all clocks and exact zones: a run into a timelock, if there is one among the suspects.
std::optional<core::Run> find_timelock(Space& space, const RowSet& suspects);

}  // namespace kr::search
