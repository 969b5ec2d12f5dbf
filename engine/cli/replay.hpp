#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

Exit run_replay(const Arguments& given);

}  // namespace kr::cli
