#pragma once

#include "check/smt/encoding.hpp"
#include "check/smt/solver.hpp"

namespace kr::smt {

// See Solver::schedule.
Schedule fit_timestamps(Encoding& encoding, const core::Model& model, const core::Run& run,
                        const std::vector<int>& clocked, const std::vector<int>& spare_first, Times times);

}  // namespace kr::smt
