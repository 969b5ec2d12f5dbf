#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_simulate(const Arguments& arguments);

}  // namespace kr::cli
