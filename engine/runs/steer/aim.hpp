// What is known of a failure before a run of the whole model has been found for it. All of it is only advice.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/data.hpp"

namespace kr::steer {

// Some instances of one action.
struct Cue {
  std::string declared;  // "scheduler.schedule.bind", as core::Action has it.
  // By the name of a type: the values that an index or an argument of that type may have, the best first.
  std::map<std::string, std::vector<std::int64_t>> among{};
  std::vector<std::int64_t> binding{};  // If given, the best values for indices and arguments of the other types.
};

// In place of an action's name: the focus comes to rest, as far as it can at once, and without the steps that are
// cued or held back.
constexpr const char* kRest = "rest";

struct Aim {
  std::string property;
  std::optional<Origin> blamed{};
  // By the name of a type, the values that the failure is about. Steps that have to do only with others are background.
  // A type that is listed with no values makes background of all steps that name only its values.
  std::map<std::string, std::vector<std::int64_t>> focus{};
  std::vector<Cue> script{};           // Steps of a smaller or looser model that fails, in their order.
  std::vector<Cue> preferred{};        // Each is taken once, in place of another choice for the same process or action.
  std::vector<Cue> held_back{};        // Put off for as long as anything else can happen.
  std::optional<size_t> loop_start{};  // The script's cues from here on repeat for ever.
};

}  // namespace kr::steer
