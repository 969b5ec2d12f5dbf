#pragma once

#include <string>

#include "base/data.hpp"

namespace kr::kube {

// The same for tables that differ only in names, origins, images and labels, which the library only ever says.
std::string shape_of(const Inputs& inputs);

}  // namespace kr::kube
