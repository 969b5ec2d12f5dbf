// What kuberace says about itself.
#pragma once

#include <string>

#include "cli/options.hpp"

namespace kr::cli {

std::string overview();
std::string help_for(const CommandEntry& command);
std::string manual_page();

// "FILE", or the choices: "on|off".
std::string value_of(const OptionEntry& option, const CommandEntry& command);

}  // namespace kr::cli
