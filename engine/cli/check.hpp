#pragma once

#include "cli/supervisor.hpp"

namespace kr::cli {

Exit run_check(const Arguments& arguments, Supervisor& supervisor);

}  // namespace kr::cli
