#pragma once

#include <memory>

#include "core/kernel.hpp"

namespace kr::interpreter {

// A kernel that is ready at once and needs no compiler.
std::unique_ptr<core::Kernel> make_kernel(const core::KernelSource& source);

}  // namespace kr::interpreter
