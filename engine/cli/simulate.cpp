#include "cli/simulate.hpp"

namespace kr::cli {

Exit run_simulate(const Arguments& /*arguments*/) { refuse("usage", "this build has no simulate command"); }

}  // namespace kr::cli
