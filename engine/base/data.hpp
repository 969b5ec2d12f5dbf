// Values that come from outside a model: its `input` tables and the settings of its parameters.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"

namespace kr {

// An object in the user's input, for a finding to point at. The language calls this type `origin`.
struct Origin {
  std::string kind;
  std::string name;
  std::string name_space;
  std::string file;
  int line = 0;

  bool operator==(const Origin&) const = default;
};

// Of kind, namespace and name, wherever each is written.
inline bool is_same_name(const Origin& a, const Origin& b) {
  return a.name == b.name && a.kind == b.kind && a.name_space == b.name_space;
}

// Where a step or a property is declared.
struct Site {
  std::string file;
  int line = 0;
  bool in_library = false;
};

// The declared type gives a value its meaning. A number also serves as a duration in milliseconds, a release, or a
// member of a symmetric type, counted from 0; a string, as an enum value. Nothing is `none`. Elements and fields that
// are left out take their type's first value.
struct Data {
  struct Field;
  using List = std::vector<Data>;
  using Record = std::vector<Field>;
  using Set = std::vector<bool>;  // A list of truths, in a thousandth of the room.

  std::variant<std::monostate, bool, std::int64_t, std::string, Origin, List, Record, Set> value;
};

struct Data::Field {
  std::string name;
  Data data;
};

// A parameter's value, as it would be written in a model: "5s", "true", "Recheck".
struct Setting {
  std::string text;
  Span span{};  // Where it was given, unless on the command line.
};

using Inputs = std::map<std::string, Data>;
using Settings = std::map<std::string, Setting>;

// How a model is to differ from the one that the user asked for.
struct Variation {
  Settings settings{};                  // These beat the user's.
  std::vector<std::string> unknowns{};  // Parameters to leave open. The model's unknowns come in this order.
  std::map<std::string, int> sizes{};   // Of symmetric types, whatever they declare.
  int widest_state = 4096;              // In bits.
  bool trusts_library = false;          // Its code is known to be well typed, so what cannot run is passed over.
};

}  // namespace kr
