#pragma once

#include "base/files.hpp"
#include "cli/commands.hpp"

namespace kr::cli {

Exit run_prove(const Arguments& arguments, const Files& files);

}  // namespace kr::cli
