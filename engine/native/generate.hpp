#pragma once

#include <string>

#include "core/kernel.hpp"

namespace kr::native {

// A kernel as plain C, with the functions kr_expand and kr_probe. It holds numbers only, and none of the user's text.
std::string generate_c(const core::KernelSource& source);

}  // namespace kr::native
