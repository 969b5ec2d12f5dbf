// What a side's verdicts rest on. A change that passes by assuming more must be seen to do so.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kr::gate {

struct Premises {
  std::map<std::string, std::string> parameters{};
  std::vector<std::string> assumptions{};
  std::vector<std::string> limits{};
  std::vector<std::string> ignored{};
};

struct ChangedPremise {
  enum class Kind : std::uint8_t { Assumption, Limit, Ignored, Bound, Property };

  Kind kind{};
  std::string before;  // Empty if it is new. A parameter is "delay=5s".
  std::string after;   // Empty if it is gone.
};

// A line that differs only in the files and lines that it cites has not changed.
std::vector<ChangedPremise> changes_between(const Premises& before, const Premises& after);

const char* name_of(ChangedPremise::Kind kind);

}  // namespace kr::gate
