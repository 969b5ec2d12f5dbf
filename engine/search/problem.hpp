// A model and its goals, laid out for the search.
#pragma once

#include <vector>

#include "core/goal.hpp"
#include "core/kernel.hpp"
#include "search/zone.hpp"

namespace kr::search {

// A row with a bit for each action, in an order that its user chooses.
using ActionSet = std::vector<core::Word>;

struct Problem {
  Problem(core::Model searched, std::vector<core::Goal> sought);

  static constexpr size_t kClockProbe = 0;  // A bit for each of `timed`: is it enabled?
  static constexpr size_t kStallProbe = 1;  // Is an action enabled that is due at once, or before it is allowed?
  // Bit 0: is the goal met, here or by a step that need not wait? Then a bit for each of the goal's `waiting` steps.
  static constexpr size_t goal_probe(size_t goal) { return goal + 2; }

  // Before any kernel is made. Returns its number.
  size_t add_probe(core::Probe probe) {
    probes.push_back(std::move(probe));
    return probes.size() - 1;
  }

  [[nodiscard]] core::KernelSource kernel_source() const { return {model, layout, probes}; }

  core::Model model;
  std::vector<core::Goal> goals;
  core::Layout layout;
  std::vector<core::Probe> probes;
  std::vector<int> timed;
  std::vector<std::vector<int>> waiting;
  std::vector<Ceilings> ceilings;  // For each action, and the same for all of one family.
  size_t live_actions = 0;
};

}  // namespace kr::search
