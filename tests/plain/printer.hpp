// From the plain syntax tree to `.kr` text, which is all that the engine gets to see.
#pragma once

#include <string>

#include "plain/model.hpp"

namespace plain {

std::string print(const Model& model);

// A scalar as it appears in the id of a step: "node-1", "Ready", "-2", "none".
std::string print_value(const Type& type, Number value);

}  // namespace plain
