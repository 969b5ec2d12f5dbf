// An observation with its cells numbered, and what it allows a step to do.
#pragma once

#include <span>

#include "base/observations.hpp"
#include "core/expr.hpp"

namespace kr::conform {

using Cells = std::span<const core::Int>;

struct Stage {
  struct Change {
    size_t cell;
    core::Int value;
  };
  struct Condition {
    size_t cell;
    const Observation::Condition* wanted;
  };

  const Observation* observation;
  std::vector<Change> changes{};
  std::vector<Change> side_effects{};
  std::vector<Condition> conditions{};

  [[nodiscard]] bool is_hint() const { return observation->source == Observation::Source::Hint; }
  [[nodiscard]] bool allows(size_t cell, core::Int value) const;
  [[nodiscard]] bool changes_are_made(Cells cells) const;
  [[nodiscard]] bool conditions_hold(Cells cells) const;
  // Those of its changes, and then of its conditions.
  [[nodiscard]] std::vector<size_t> cells() const;
};

}  // namespace kr::conform
