// What becomes of verdicts where input that bears on a workload is not modelled.
#pragma once

#include <set>

#include "check/result.hpp"
#include "driver/exact/programs.hpp"

namespace kr::driver {

// Empty if no workload that is asked about is in doubt.
std::string reason_to_doubt(const kube::Subject& subject);

// The properties that are about none of the workloads in doubt.
std::set<std::string> properties_beyond_doubt(Programs& programs, const kube::Subject& subject);

// The workloads in doubt become undecided, unless they have a violation that the doubt could not prevent.
void heed_doubts(const kube::Subject& subject, check::Result& result, const std::set<std::string>& beyond_doubt);

}  // namespace kr::driver
