// The library's state in the terms of kubectl.
#pragma once

#include "runs/explore/survey.hpp"

namespace kr::prompt {

std::vector<std::string> resource_kinds();

// A table, headings first, for each kind that has objects; or for one kind, by any name that kubectl has for it.
// Throws InputError.
std::vector<explore::Rows> resource_tables(explore::Design& design, const std::string& kind);

}  // namespace kr::prompt
