#pragma once

#include "proof/solve/solve.hpp"
#include "report/report.hpp"

namespace kr::report {

// `report` has the solution's result, and its verdict.
std::string to_text(const CheckReport& report, const solve::Solution& solution);
std::string to_json(const CheckReport& report, const solve::Solution& solution);

}  // namespace kr::report
