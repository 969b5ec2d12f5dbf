// Runs one of the user's own programs, for what it prints.
#pragma once

#include <regex>
#include <string>
#include <vector>

namespace kr::kube {

bool is_on_the_path(const std::string& program);

// No shell is involved, and the program is given no cluster to talk to. If it fails, that is an InputError with its own
// message, less what matches `quotations`.
std::string output_of(const std::string& program, const std::vector<std::string>& arguments,
                      const std::regex& quotations = {});

// So that no program takes it for an option, a repository or an address.
std::string as_local_path(const std::string& path);

}  // namespace kr::kube
