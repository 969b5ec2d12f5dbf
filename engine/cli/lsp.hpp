#pragma once

#include "cli/commands.hpp"

namespace kr::cli {

// It has no Supervisor: it runs for as long as the editor does, and has no report to give.
Exit run_lsp(const Arguments& arguments);

}  // namespace kr::cli
