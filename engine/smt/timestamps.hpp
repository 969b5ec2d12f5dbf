#pragma once

#include "smt/encoding.hpp"
#include "smt/solver.hpp"

namespace kr::smt {

// See Solver::schedule.
Schedule fit_timestamps(Encoding& encoding, const core::Model& model, const core::Run& run,
                        const std::vector<int>& clocked, const std::vector<int>& spare_first);

}  // namespace kr::smt
