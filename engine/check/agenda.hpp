// Everything that a check has to look for.
#pragma once

#include <string>
#include <vector>

#include "core/goal.hpp"
#include "core/model.hpp"

namespace kr::check {

// Refuses a selection that cannot be checked.
std::vector<const core::Property*> select_properties(const core::Model& model, const std::vector<std::string>& names);

// Why a goal is sought.
struct Purpose {
  enum class Kind { StateError, StepError, Violation, Witness, Trigger, Limit };
  Kind kind{};
  size_t property = 0;
  int blame = 0;
  Span site{};  // Of a limit.
};

// In step with each other. Errors come first: a state that has one means nothing else.
struct Agenda {
  std::vector<Purpose> purposes;
  std::vector<core::Goal> goals;
};

// The goals are made in `model`'s pool.
Agenda make_agenda(core::Model& model, const std::vector<const core::Property*>& properties);

bool same_site(const Span& a, const Span& b);

}  // namespace kr::check
