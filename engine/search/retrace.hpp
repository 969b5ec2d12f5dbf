// A shortest run to one state of a large search, at a small part of what the search cost.
//
// A step changes only the slots that its action writes. So few states of a level can come right before a given one, a
// few table look-ups tell which, and only those are expanded. Taking the least of them each time makes the run the same
// on any number of threads.
#pragma once

#include "search/path.hpp"

namespace kr::search {

// To one of `targets`, which are states of the level at `depth`.
Path retrace(Space& space, int depth, const RowSet& targets);

}  // namespace kr::search
