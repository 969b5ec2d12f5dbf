#include "check/failure.hpp"

#include <fmt/core.h>

#include "check/trace/narrate.hpp"

namespace kr::check {

ModelError describe_error(const core::Model& model, const std::vector<const core::Property*>& properties,
                          Purpose::Kind kind, const core::Run& run) {
  const bool in_step = kind == Purpose::Kind::StepError;
  std::vector<core::Remark> candidates = in_step ? model.actions[run.actions.back()].errors : model.errors;
  // A step that fails changes nothing, so its errors can be read in the last state too.
  if (in_step && run.last() != run.before_last()) candidates.clear();
  const size_t of_the_model = candidates.size();
  for (const core::Property* property : properties) {
    if (property->of_steps == in_step)
      candidates.insert(candidates.end(), property->errors.begin(), property->errors.end());
  }
  const core::Evaluator value_of = core::evaluator(model.pool, run.last(), run.before_last());
  const auto error =
      std::ranges::find_if(candidates, [&](const core::Remark& remark) { return value_of(remark.when) != 0; });
  if (error == candidates.end()) throw InternalError("the search found an error that the model does not have");

  ModelError result{{"model-error", format_sentence(model, error->sentence, value_of), error->span},
                    trace::narrate(model, run)};
  const bool step_fails = in_step && static_cast<size_t>(error - candidates.begin()) < of_the_model;
  result.timeline.outcome = step_fails ? "The last step fails." : "The error is in the state that this reaches.";
  return result;
}

ModelError describe_timelock(const core::Model& model, const core::Run& run) {
  const core::Evaluator value_of = core::evaluator(model.pool, run.last());
  const auto due = std::ranges::find_if(run.final_clocks, [&](const core::Run::Waited& clock) {
    return clock.time.lo >= value_of(model.actions[clock.action].within);
  });
  if (due == run.final_clocks.end()) throw InternalError("time has stopped, but no action is due");
  const core::Action& action = model.actions[due->action];
  const std::string within = format_duration(value_of(action.within));
  const Millis after = value_of(action.after);
  const std::string cause =
      after > value_of(action.within)
          ? fmt::format("is due within {} but not allowed before {}", within, format_duration(after))
          : fmt::format("is due within {}, and whatever is done, something is due again at once", within);
  ModelError result{{"time-stops", fmt::format("time can never pass again: {} {}", action.id, cause), action.span},
                    trace::narrate(model, run)};
  result.timeline.outcome = "Time stops in the state that this reaches.";
  result.decider = {run, 0, {}};
  return result;
}

bool stops_time_at(const core::Model& model, const core::Action& action, const Span& site) {
  return model.pool.range(action.within).lo < kUnbounded &&
         std::ranges::any_of(action.limits, [&](const core::Remark& limit) { return same_site(limit.span, site); });
}

std::string describe_limit(const core::Model& model, const Span& site, const core::Run& run) {
  const core::Evaluator value_of = core::evaluator(model.pool, run.last());
  for (const core::Remark& limit : model.actions[run.actions.back()].limits) {
    if (same_site(limit.span, site) && value_of(limit.when) != 0)
      return format_sentence(model, limit.sentence, value_of);
  }
  throw InternalError("the search found a limit that the model does not have");
}

}  // namespace kr::check
