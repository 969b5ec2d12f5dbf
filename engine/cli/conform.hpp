#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_conform(const Arguments& arguments, const Files& files);

}  // namespace kr::cli
