#pragma once

#include "runs/walk/walker.hpp"

namespace kr::steer {

// Drops what it can of the run's steps from `from` up to `until`, so long as `still_good` is true at its end. It tries
// the background only all at once, and gives up on the rest after a fixed number of steps.
void shorten(walk::Walker& walker, size_t from, size_t until,
             const std::function<bool(evaluate::Instance)>& is_background, const std::function<bool()>& still_good);

}  // namespace kr::steer
