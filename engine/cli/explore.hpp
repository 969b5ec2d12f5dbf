#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_explore(const Arguments& arguments);

}  // namespace kr::cli
