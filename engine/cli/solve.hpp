#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_solve(const Arguments& arguments, const Files& files);

}  // namespace kr::cli
