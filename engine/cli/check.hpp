#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_check(Arguments arguments, const Files& files);

}  // namespace kr::cli
