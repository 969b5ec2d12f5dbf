// Tells how a model went wrong, or left its scope.
#pragma once

#include "check/agenda.hpp"
#include "check/result.hpp"

namespace kr::check {

// For a run to a StateError or a StepError.
ModelError describe_error(const core::Model& model, const std::vector<const core::Property*>& properties,
                          Purpose::Kind kind, const core::Run& run);

ModelError describe_timelock(const core::Model& model, const core::Run& run);

// Whether it can be cut at `site` and has a deadline. It then stays due, so no time passes beyond that.
bool stops_time_at(const core::Model& model, const core::Action& action, const Span& site);

// For a run whose last step is cut at `site`.
std::string describe_limit(const core::Model& model, const Span& site, const core::Run& run);

}  // namespace kr::check
