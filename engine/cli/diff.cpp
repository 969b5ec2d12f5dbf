#include "cli/diff.hpp"

namespace kr::cli {

Exit run_diff(const Arguments& /*arguments*/) { refuse("usage", "this build has no diff command"); }

}  // namespace kr::cli
