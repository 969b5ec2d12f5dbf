#pragma once

#include <string>

namespace kr::cli {

// For bash, zsh or fish. Throws InputError for any other shell.
std::string completion_script(const std::string& shell);

}  // namespace kr::cli
