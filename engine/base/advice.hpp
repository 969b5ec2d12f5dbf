// What makes a finding one that can be acted on: the fields that lead to it, and the changes that were checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/data.hpp"

namespace kr {

// A field of an object in the user's input.
struct Citation {
  Origin object;                     // With the line of the field or, if that is not set, of what would hold it.
  std::string path;                  // Empty for the whole object.
  std::optional<std::string> value;  // As one line of YAML.

  bool operator==(const Citation&) const = default;
};

struct Correction {
  enum class Operation : std::uint8_t { Set, Append, Remove };

  Citation field;
  Operation operation{};
  std::string value;  // As one line of YAML. To append, a list.
};

struct Remedy {
  std::string description;
  std::vector<Correction> changes;
  bool limited = false;  // Its trial reached a scope limit.
};

// A field, or with no path a whole object, that the two sides of a diff do not have alike.
struct Alteration {
  Citation field;  // As the new side has it, unless that lacks the object.
  std::optional<std::string> old_value;
  bool is_added = false;
  bool is_removed = false;
};

// What came of random runs, under the same events. They stop at the first that goes well.
struct Odds {
  int failed = 0;
  bool can_go_well = false;
};

struct Advice {
  std::vector<Alteration> alterations{};  // The likeliest to be at fault first.
  Odds odds{};
  std::vector<Citation> causes;    // What a remedy changes, or was made to get around.
  std::vector<Citation> suspects;  // The rest that could bear on the property. Nothing was shown about these.
  std::vector<Remedy> remedies;
  std::string note;  // Why there is no remedy, or why there might be more.
};

}  // namespace kr
