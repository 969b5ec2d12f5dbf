// What would make a model smaller, for a check that was cut short.
#pragma once

#include "core/family.hpp"
#include "kube/scenario/subject.hpp"

namespace kr::driver {

std::vector<std::string> ways_to_shrink(const kube::Subject& subject, const core::Family& family,
                                        const core::Model& model);

}  // namespace kr::driver
