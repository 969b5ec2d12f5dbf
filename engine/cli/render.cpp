#include "cli/render.hpp"

namespace kr::cli {

Exit run_render(const Arguments& /*arguments*/) { refuse("usage", "this build has no render command"); }

}  // namespace kr::cli
