// Tables of commands whose verdict is known.
#pragma once

#include <string>
#include <vector>

namespace support {

struct Case {
  std::string why;
  std::string command;
  int status = 0;
  std::string violated{};
  std::string phrase{};  // Is in the report on that property, or anywhere in the output if none is named.
};

// Each case is a section. The files that its command names are in `folder`, which is relative to tests/.
void expect_verdicts(const std::string& folder, const std::vector<Case>& cases);

// The same, for the cases that the folder lists in its cases.txt.
void expect_listed_verdicts(const std::string& folder);

}  // namespace support
