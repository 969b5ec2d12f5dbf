#pragma once

#include "cli/supervisor.hpp"

namespace kr::cli {

Exit run_replay(const Arguments& given, Supervisor& supervisor);

}  // namespace kr::cli
