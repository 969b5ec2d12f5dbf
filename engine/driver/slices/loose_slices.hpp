#pragma once

#include "core/family.hpp"
#include "driver/exact/programs.hpp"

namespace kr::slices {

// One slice of each shape, for a method that varies parameters. None if a parameter could change how the cluster is
// cut, or if the pods could get in each other's way. They refer to `programs` and `subject`. Throws InputError.
std::vector<core::Family> loose_slices(driver::Programs& programs, const kube::Subject& subject,
                                       const std::vector<std::string>& varied);

}  // namespace kr::slices
