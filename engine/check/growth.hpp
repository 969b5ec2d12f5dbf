#pragma once

#include "check/result.hpp"
#include "search/space.hpp"

namespace kr::check {

// What makes the states multiply, judged from a sample of them. It needs no budget, and no peers.
Growth growth_of(search::Space& space, const Options& options, size_t properties);

}  // namespace kr::check
