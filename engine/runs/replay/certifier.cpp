#include "runs/replay/certifier.hpp"

#include "base/text.hpp"
#include "check/agenda.hpp"
#include "check/certify.hpp"
#include "check/certify_temporal.hpp"
#include "check/decision.hpp"
#include "check/failure.hpp"
#include "check/trace/dependence.hpp"
#include "check/trace/narrate.hpp"
#include "core/reduce.hpp"

namespace kr::replay {
namespace {

using check::Purpose;

// The cases are in the order of their choices.
const core::Property::Case& case_of(const core::Property& property, const walk::Finding& finding) {
  core::Int number = 0;
  for (size_t i = 0; i < finding.choice.size(); ++i) {
    const core::Type& type = *finding.claim->dimensions[i];
    number = number * type.count() + (finding.choice[i] - type.range.lo);
  }
  return property.cases.at(number);
}

}  // namespace

Certifier::Certifier(const core::Model& model, evaluate::Stepper& stepper, const Concern& concern, Budget& budget)
    : model_(model), stepper_(stepper), solver_(model, budget) {
  for (int index = 0; index < std::ssize(model.actions); ++index) by_id_.emplace(model.actions[index].id, index);
  for (const std::string& name : concern.properties) properties_.push_back(&property_named(name));
  core::Model reduced = model;
  check::Agenda agenda = check::make_agenda(reduced, properties_, false);
  for (size_t index = 0; index < agenda.purposes.size() && !concern.has_errors; ++index) {
    const Purpose& purpose = agenda.purposes[index];
    const bool is_blamed = !concern.blamed || is_same_name(model.origins[purpose.blame], *concern.blamed);
    if (purpose.kind != Purpose::Kind::Witness && (purpose.kind != Purpose::Kind::Violation || !is_blamed))
      agenda.goals[index] = {};
  }
  core::Goal& taken = agenda.goals.emplace_back();
  for (const walk::Instance step : concern.steps) taken.steps.push_back({action_of(step), core::kTrue});
  if (concern.reduces) core::reduce(reduced, agenda.goals, budget);
  problem_.emplace(std::move(reduced), std::vector<core::Goal>{});
}

const core::Property& Certifier::property_named(const std::string& name) const {
  return *std::ranges::find(model_.properties, name, &core::Property::name);
}

int Certifier::action_of(walk::Instance instance) {
  const auto [entry, is_new] = actions_.try_emplace(instance);
  if (is_new) entry->second = by_id_.at(stepper_.label(instance).id);
  return entry->second;
}

bool Certifier::has_cell(const evaluate::Write& write) {
  const auto [entry, is_new] = cells_.try_emplace({write.column, write.cell});
  if (!is_new) return entry->second;
  const std::vector<core::Slot>& slots = problem_->model.slots;
  const auto slot = std::ranges::find(slots, stepper_.name_of(*write.column, write.cell), &core::Slot::name);
  return entry->second = slot == slots.end() || !slot->range.single();
}

walk::Scope Certifier::scope(bool paces) {
  walk::Scope scope{
      [this](walk::Instance instance) { return problem_->model.actions[action_of(instance)].guard != core::kFalse; },
      [this](const evaluate::Write& write) { return has_cell(write); }};
  if (paces) scope.pace = [this](const walk::Walker& walker, size_t from) { return pace(walker, from); };
  return scope;
}

core::Run Certifier::run_of(const walk::Walker& walker, size_t steps) {
  core::Run run{.initial = static_cast<int>(walker.initial())};
  for (size_t step = 0; step < steps; ++step) run.actions.push_back(action_of(walker.steps()[step]));
  if (!core::replay(model_, run)) throw InternalError("the compiled model does not have a run that was walked");
  return run;
}

core::Run Certifier::timed(const core::Run& run) {
  std::optional<core::Run> real = check::realize(solver_, model_, run, problem_->timed);
  if (!real) throw InternalError("Z3 finds no timestamps for a run that was walked");
  return std::move(*real);
}

walk::Closure Certifier::pace(const walk::Walker& walker, size_t from) {
  core::Run run = run_of(walker, walker.size());
  run.loop_start = from;
  smt::Schedule schedule = solver_.schedule(run, problem_->timed, {});
  if (schedule.fits()) {
    schedule.times.insert(schedule.times.begin(), 0);
    return {true, {}, schedule.times, schedule.round_time};
  }
  if (schedule.unsettled)
    return {.flaw = {"Z3 found no pace at which its loop repeats, and no reason why it cannot", false}};
  std::vector<std::string> names;
  for (const int family : solver_.schedule(run, problem_->timed, schedule.conflict).conflict)
    names.push_back(model_.actions[family].declared);
  return {.flaw = {"its loop cannot repeat within the time bounds of " + abridged(names)}};
}

std::optional<check::ModelError> Certifier::error_in(const walk::Walker& walker, size_t steps) {
  const core::Run run = run_of(walker, steps);
  for (size_t at = 0; at <= steps; ++at) {
    const core::Evaluator value_of = core::evaluator(model_.pool, run.states[at], run.states[at > 0 ? at - 1 : 0]);
    const auto occurs = [&](const core::Remark& error) { return value_of(error.when) != 0; };
    const auto is_in_properties = [&](bool of_steps) {
      return std::ranges::any_of(properties_, [&](const core::Property* property) {
        return property->of_steps == of_steps && std::ranges::any_of(property->errors, occurs);
      });
    };
    const bool in_step = at > 0 && is_in_properties(true);
    if (!in_step && !is_in_properties(false) && std::ranges::none_of(model_.errors, occurs)) continue;
    return check::describe_error(model_, properties_, in_step ? Purpose::Kind::StepError : Purpose::Kind::StateError,
                                 timed(run_of(walker, at)));
  }
  return {};
}

trace::Timeline Certifier::certify(const walk::Walker& walker, const walk::Finding& finding) {
  const core::Property& property = property_named(finding.claim->outline.name);
  const core::Property::Case* instance = &case_of(property, finding);
  core::Run run = run_of(walker, finding.steps);
  run.loop_start = finding.loop_start;
  run.instant_loop = property.claim == core::Claim::Rate && run.loop_start;
  if (property.claim == core::Claim::Rate && !run.loop_start)
    run.stretch = {finding.counted.front() + 1, finding.counted.back() + 1, {0, instance->time}};
  if (property.claim == core::Claim::Deadline && !run.loop_start)
    run.stretch = {finding.waiting_from.value(), finding.steps + 1, {finding.worst_case.value(), kUnbounded}};
  run = timed(run);
  trace::Timeline timeline = trace::narrate(model_, run);
  if (property.claim == core::Claim::Safety) {
    instance = &check::certify_run(solver_, model_, property, instance->blame, run);
    timeline.outcome = trace::outcome(model_, *instance, run);
  } else {
    const check::Evidence evidence =
        check::certify_temporal(solver_, model_, *problem_, property, *instance, run, finding.worst_case);
    int count = 0;
    for (const size_t step : evidence.counted) timeline.steps[step].count = ++count;
    timeline.waiting_from = evidence.waiting_from;
    timeline.worst_case = finding.worst_case;
    timeline.outcome =
        format_sentence(model_, instance->outcome, core::evaluator(model_.pool, run.last(), run.before_last()));
  }
  trace::add_dependence(model_, property, *instance, run, timeline);
  timeline.shortest = false;
  if (instance->blame != 0) timeline.objects.push_back(model_.origins[instance->blame]);
  return timeline;
}

void Certifier::record(const walk::Walker& walker, const walk::Finding& finding, check::PropertyResult& result) {
  const core::Property& property = property_named(result.name);
  if (property.claim != core::Claim::Safety) return result.timelines.push_back(certify(walker, finding));
  check::record_decision(
      solver_, model_, property,
      {timed(run_of(walker, finding.steps)), problem_->timed, case_of(property, finding).blame, false}, result);
}

}  // namespace kr::replay
