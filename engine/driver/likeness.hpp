#pragma once

#include "driver/checker.hpp"

namespace kr::driver {

// Whether the two put the same question to the same model, wherever their files are kept.
bool are_identical(const kube::Subject& a, Checker& checker_of_a, const kube::Subject& b, Checker& checker_of_b);

}  // namespace kr::driver
