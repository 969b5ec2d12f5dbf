#include "proof/prove/telling.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "check/decision.hpp"
#include "check/failure.hpp"
#include "check/trace/narrate.hpp"

namespace kr::prove {

using check::Purpose;

Telling::Telling(const Edition& closed, const Edition& asked, const core::Family& family, const reach::Answer& answer,
                 Budget& budget)
    : closed_(closed), answer_(answer), budget_(budget) {
  Variation variation;
  for (size_t index = 0; index < asked.model().unknowns.size(); ++index) {
    const core::Unknown& unknown = asked.model().unknowns[index];
    const core::Int value = answer.unknowns.at(index);
    if (value == std::ranges::find(closed.model().parameters, unknown.name, &core::Parameter::name)->number) continue;
    settings_.push_back({unknown.name, format_value(asked.model(), *unknown.type, {&value, 1})});
    variation.settings[unknown.name] = {settings_.back().value};
  }
  if (settings_.empty()) return;
  std::vector<std::string> invariants;
  for (const core::Property* property : closed.properties()) invariants.push_back(property->name);
  varied_ = std::make_unique<Edition>(family(variation), invariants);
}

std::optional<check::ModelError> Telling::replay(const Purpose& purpose) {
  const core::Model& model = edition().model();
  smt::Solver solver(model, budget_);
  std::optional<core::Run> run = check::realize(solver, model, answer_.run, answer_.clocked);
  if (!run) throw InternalError("Z3 found a run that has no timestamps");
  run_ = std::move(*run);

  for (size_t steps = 0; steps < run_.states.size(); ++steps) {
    for (const Purpose::Kind kind : {Purpose::Kind::StepError, Purpose::Kind::StateError}) {
      if (!edition().meets({kind}, run_, steps)) continue;
      run_.actions.resize(steps);
      run_.times.resize(steps);
      run_.states.resize(steps + 1);
      check::ModelError error = check::describe_error(model, edition().properties(), kind, run_);
      error.timeline.start.insert(error.timeline.start.begin(), settings_.begin(), settings_.end());
      return error;
    }
  }
  if (!edition().meets(purpose, run_, run_.actions.size()))
    throw InternalError("Z3 found a run that does not end where it should");
  return {};
}

void Telling::add_violation(const Purpose& purpose, check::PropertyResult& result) {
  smt::Solver solver(edition().model(), budget_);
  check::record_decision(solver, edition().model(), *edition().properties()[purpose.property],
                         {run_, answer_.clocked, purpose.blame, answer_.shortest, settings_}, result);
}

std::string Telling::limit(const Purpose& purpose) const {
  std::vector<std::string> given;
  given.reserve(settings_.size());
  for (const auto& [name, value] : settings_) given.push_back(fmt::format("{}={}", name, value));
  return check::describe_limit(edition().model(), purpose.site, run_) +
         (given.empty() ? "" : fmt::format(" (with {})", join(given)));
}

trace::Timeline Telling::obstacle(const Purpose& purpose) const {
  const core::Model& model = edition().model();
  core::Run step = answer_.obstacle.value();
  step.times.assign(step.actions.size(), 0);
  trace::Timeline timeline = trace::narrate(model, step);
  timeline.start = settings_;
  for (const int slot : answer_.relevant)
    timeline.start.push_back({model.slots[slot].name, format_slot(model, slot, step.states[0][slot])});
  timeline.outcome = what_breaks(purpose, step);
  return timeline;
}

std::string Telling::what_breaks(const Purpose& purpose, const core::Run& step) const {
  const core::Model& model = edition().model();
  if (purpose.kind == Purpose::Kind::Limit) return check::describe_limit(model, purpose.site, step);
  if (purpose.kind != Purpose::Kind::Violation) {
    const Diagnostic error = check::describe_error(model, edition().properties(), purpose.kind, step).diagnostic;
    const std::string place = error.span.file ? fmt::format(" at {}:{}", error.span.file->name, error.span.line) : "";
    return fmt::format("That is an error{}: {}.", place, error.message);
  }
  const core::Property& property = *edition().properties()[purpose.property];
  const core::Evaluator value_of = core::evaluator(model.pool, step.last(), step.before_last());
  const auto broken = std::ranges::find_if(
      property.cases, [&](const core::Property::Case& instance) { return value_of(instance.condition) == 0; });
  if (broken == property.cases.end()) throw InternalError("Z3 found a step that does not break " + property.name);
  return fmt::format("That breaks {}. {}", property.name, trace::outcome(model, *broken, step));
}

}  // namespace kr::prove
