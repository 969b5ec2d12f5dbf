#pragma once

#include "base/files.hpp"
#include "cli/supervisor.hpp"

namespace kr::cli {

Exit run_prove(const Arguments& arguments, Supervisor& supervisor);

}  // namespace kr::cli
