// The library's state in the terms of kubectl. models/prompt.kr has the kinds and their columns.
#pragma once

#include "cli/prompt/selection.hpp"
#include "runs/explore/survey.hpp"

namespace kr::prompt {

// A table, headings first, for each part that has objects. These throw InputError.
std::vector<explore::Rows> resource_tables(explore::Design& design, const Selection& selection);

struct Description {
  std::string title;     // "pod/web-0"
  std::string name;      // As a step would mention it.
  explore::Rows fields;  // Each path with its value, both as they would be typed.
};

std::vector<Description> descriptions(explore::Design& design, const Selection& selection);

}  // namespace kr::prompt
