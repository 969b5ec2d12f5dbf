#pragma once

#include "check/result.hpp"
#include "check/trace/saved.hpp"

namespace kr::check {

// One of a property's timelines, with what it claims. Where it came from is left to the caller.
trace::Saved saved_from(const PropertyResult& property, const trace::Timeline& timeline);

}  // namespace kr::check
