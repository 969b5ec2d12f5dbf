#include "cli/replay.hpp"

namespace kr::cli {

Exit run_replay(const Arguments& /*arguments*/) { refuse("usage", "this build has no replay command"); }

}  // namespace kr::cli
