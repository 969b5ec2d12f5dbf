// What a cache has missed, and whether that mattered.
#pragma once

#include <set>
#include <string>

#include "core/model.hpp"

namespace kr::trace {

struct Lag {
  std::string text;
  std::vector<size_t> steps;  // Those that it names, from 0.
};

// The last step before this one after which `source` had another value than before.
std::optional<size_t> last_to_change(const core::Model& model, const core::Run& run, size_t step, core::Expr source);

// "steps 2, 4", from their numbers; or "its source", for none.
Lag lag_behind(const std::set<size_t>& numbers);
// What is said of a watch of `owner` at a step of `actor`, and at the watch's own steps.
std::string lacking(const std::string& actor, const std::string& owner, const std::string& watch, const Lag& missed);
std::string catches_up(const std::string& watch, const Lag& missed);
std::string gets_older_version(const std::string& watch);

// "its pod cache lacks step 4", if the step would have gone otherwise had some cache been up to date; else nothing.
Lag stale_view(const core::Model& model, const core::Run& run, size_t step);

// "its pod cache catches up with step 4", if the step is a watch's; else nothing.
Lag catching_up(const core::Model& model, const core::Run& run, size_t step);

}  // namespace kr::trace
