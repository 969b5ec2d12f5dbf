#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_diff(const Arguments& arguments);

}  // namespace kr::cli
