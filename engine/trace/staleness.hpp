// What a cache has missed, and whether that mattered.
#pragma once

#include <string>

#include "core/model.hpp"

namespace kr::trace {

// "its pod cache lacks step 4", if the step would have gone otherwise had some cache been up to date; else nothing.
std::string stale_note(const core::Model& model, const core::Run& run, size_t step);

// "its pod cache catches up with step 4", if the step is a watch's; else nothing.
std::string sync_text(const core::Model& model, const core::Run& run, size_t step);

}  // namespace kr::trace
