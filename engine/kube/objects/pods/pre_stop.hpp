// How long the command of a preStop hook is sure to take.
#pragma once

#include "kube/yaml/field.hpp"

namespace kr::kube {

// The sum of its sleeps, up to a branch or what may stop the program. Nothing if it has none that can be read.
std::optional<Millis> time_asleep(const std::vector<std::string>& command, const Field& container);

}  // namespace kr::kube
