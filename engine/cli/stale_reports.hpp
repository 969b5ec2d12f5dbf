// A report that an earlier run left must never be taken for this one's, however this one ends.
#pragma once

#include <string>
#include <vector>

namespace kr::cli {

// Discards the files that --report and --certificate name, but none that may be input. It goes by the bare words, since
// a command line that is refused has to do so too.
void discard_stale_reports(const std::vector<std::string>& words);

}  // namespace kr::cli
