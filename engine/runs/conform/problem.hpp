// A model with no time and nothing in it that cannot bear on the observations, and those as stages.
#pragma once

#include "base/budget.hpp"
#include "core/model.hpp"
#include "runs/conform/stage.hpp"

namespace kr::conform {

struct Problem {
  enum class Step : std::uint8_t { Hidden, Observed, Wrong };

  Problem(core::Model whole, const Observations& observations, Budget& budget);

  // Of a step that takes the cells from `before` to `after`.
  [[nodiscard]] Step judge(size_t position, int action, Cells before, Cells after) const;
  // The position that is reached with no further step.
  [[nodiscard]] size_t advance(size_t position, Cells now, bool skips_hints = false) const;
  [[nodiscard]] bool is_outside(int action) const;
  [[nodiscard]] std::vector<int> slots_of(const Stage& stage) const;
  [[nodiscard]] std::vector<int> followed_slots() const;

  core::Model model;  // Its actions keep their numbers.
  std::vector<Cell> cells;
  std::vector<core::Expr> values;  // Of each cell.
  size_t followed = 0;             // These come first.
  std::vector<Stage> stages;
  core::Expr cut = core::kFalse;  // Some step is enabled, but meets a scope limit or an error.
};

// What an action's guard and updates read.
std::vector<int> slots_read(const core::Model& model, const core::Action& action);

}  // namespace kr::conform
