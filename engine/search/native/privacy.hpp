// Loading native code runs it, so it may come only from where no other user but root could have put it.
#pragma once

#include <filesystem>

namespace kr::native {

// Whether the absolute path names something that only we can change, replace or lead elsewhere: it, every folder on the
// way and every link are ours or root's, and closed to writing by others. A folder on the way may be open if it is
// sticky, as /tmp is.
bool is_private(const std::filesystem::path& path);

// Makes what is missing of the path. False if the folder is not then private; nothing is made beyond such a point.
bool make_private_folder(const std::filesystem::path& path);

}  // namespace kr::native
