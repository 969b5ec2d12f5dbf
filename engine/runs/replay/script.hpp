// A saved trace's steps, as today's model has them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/trace/timeline.hpp"
#include "runs/walk/walker.hpp"

namespace kr::replay {

// By the name of a type: the value that each of the trace's now has.
using Renumbering = std::map<std::string, std::vector<size_t>>;

struct Script {
  const trace::Timeline& timeline;
  std::vector<walk::Instance> steps;  // Up to the first that the model does not have.

  [[nodiscard]] bool is_whole() const { return steps.size() == timeline.steps.size(); }
};

Script script_of(const evaluate::Stepper& stepper, const trace::Timeline& timeline,
                 const Renumbering& renumbering = {});

// The indices and arguments in a step's id.
std::vector<std::string> words_in(std::string_view id);

// "did you mean ...?" for an id that the model does not have, or nothing.
std::string suggest_step(const evaluate::Stepper& stepper, const std::string& id);

core::Int instances_in(const evaluate::Family& family);

// The initial states that agree with the trace's `start`. A name in it that is no variable is passed over. The stepper
// must have taken no step.
std::vector<size_t> starts_of(const evaluate::Stepper& stepper, const trace::Timeline& timeline);

}  // namespace kr::replay
