// The processes that mpirun has started, as peers.
#pragma once

#include <memory>

#include "base/units.hpp"
#include "search/peers.hpp"

namespace kr::mpi {

// Once in a process. If another rank keeps it waiting for longer than `patience`, it ends them all as inconclusive.
// Throws InputError in a build without MPI.
std::unique_ptr<search::Peers> join_ranks(Millis patience);

}  // namespace kr::mpi
