#pragma once

#include "driver/checker.hpp"

namespace kr::driver {

// The options that would make this part's states fewer, by making the model smaller.
std::vector<std::string> ways_to_shrink(Checker& checker, const kube::Subject& subject, const kube::Part& part,
                                        const core::Model& model);

}  // namespace kr::driver
