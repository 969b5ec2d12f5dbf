#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_render(const Arguments& arguments);

}  // namespace kr::cli
