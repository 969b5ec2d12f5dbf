// From a system's traces and points back to the model's runs.
#pragma once

#include "proof/reach/reach.hpp"
#include "proof/reach/system.hpp"

namespace kr::reach {

// The model for just these values of its unknowns, as far as its runs and their times go. The goals follow suit.
core::Model closed(core::Model model, const std::vector<Int>& unknowns, std::vector<core::Goal>& goals);

// As far as the first goal that the trace meets.
Answer run_along(System& system, const Trace& trace, const std::vector<core::Goal>& goals);

// Families of actions whose clocks rule the run out, or none if it has timestamps. Those that are not yet `tracked` are
// spared if they can be.
std::vector<int> clocks_against(const core::Model& model, const Answer& answer, const std::vector<bool>& tracked,
                                Budget& budget);

Answer obstacle_at(System& system, const Point& from, size_t move, const std::vector<core::Goal>& goals);

}  // namespace kr::reach
