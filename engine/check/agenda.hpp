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
  enum class Kind { StateError, StepError, Violation, Witness, Trigger, Limit, Firing };
  Kind kind{};
  size_t property = 0;
  int blame = 0;
  Span site{};     // Of a limit.
  int family = 0;  // Of a firing.

  [[nodiscard]] bool is_error() const { return kind == Kind::StateError || kind == Kind::StepError; }
  // Whether the run that meets it is told as a timeline.
  [[nodiscard]] bool is_told() const { return is_error() || kind == Kind::Violation || kind == Kind::Witness; }
};

// In step with each other. Errors come first: a state that has one means nothing else.
struct Agenda {
  std::vector<Purpose> purposes;
  // The goals after those with a purpose are not sought. Each inquiry has four, for its temporal::Question. Then each
  // summary has one: the states in which to rest is to violate it.
  std::vector<core::Goal> goals;

  // A case of a liveness property or a rate. Of cases that differ only by twins, there is just the first.
  struct Inquiry {
    size_t property;
    const core::Property::Case* instance;
  };
  std::vector<Inquiry> inquiries;

  // All the cases of a liveness property that blame one object, as one claim that is broken if any of them is. Unlike
  // a case, it tells no twins apart.
  struct Summary {
    size_t property;
    int blame;
  };
  std::vector<Summary> summaries;
};

// The goals are made in `model`'s pool. With `coverage`, every action's firing is one.
Agenda make_agenda(core::Model& model, const std::vector<const core::Property*>& properties, bool coverage);

}  // namespace kr::check
