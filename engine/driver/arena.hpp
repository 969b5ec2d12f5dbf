#pragma once

#include "driver/exact/programs.hpp"
#include "runs/replay/arena.hpp"

namespace kr::driver {

// The whole of a subject, to make runs in. It refers to one of the programs. Throws InputError.
replay::Arena::Source arena_for(Programs& programs, const kube::Subject& subject, Variation variation = {});

}  // namespace kr::driver
