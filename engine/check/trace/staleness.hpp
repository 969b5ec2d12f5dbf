// What a cache has missed, and whether that mattered.
#pragma once

#include <string>

#include "core/model.hpp"

namespace kr::trace {

struct Lag {
  std::string text;
  std::vector<size_t> steps;  // Those that it names, from 0.
};

// "its pod cache lacks step 4", if the step would have gone otherwise had some cache been up to date; else nothing.
Lag stale_view(const core::Model& model, const core::Run& run, size_t step);

// "its pod cache catches up with step 4", if the step is a watch's; else nothing.
Lag catching_up(const core::Model& model, const core::Run& run, size_t step);

}  // namespace kr::trace
