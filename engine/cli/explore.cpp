#include "cli/explore.hpp"

namespace kr::cli {

Exit run_explore(const Arguments& /*arguments*/) { refuse("usage", "this build has no explore command"); }

}  // namespace kr::cli
