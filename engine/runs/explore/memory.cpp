#include "runs/explore/memory.hpp"

#include <fmt/core.h>

#include "check/agenda.hpp"
#include "check/certify.hpp"
#include "check/decision.hpp"
#include "check/timing_parameters.hpp"
#include "core/reduce.hpp"
#include "search/lookup.hpp"

namespace kr::explore {
namespace {

using Purpose = check::Purpose;

// One invariant or `reachable`, reduced just as a search for it alone would be.
class Question {
 public:
  Question(const core::Model& model, const core::Property& property, const check::Options& options, Budget& budget)
      : model_(model), property_(property), symmetry_(options.search.symmetry), solver_(model, budget) {
    core::Model reduced = model;
    check::Agenda agenda = check::make_agenda(reduced, {&property}, false);
    if (options.reduce) {
      core::reduce(reduced, agenda.goals, budget);
    } else {
      core::narrow(reduced, agenda.goals, budget);
    }
    purposes_ = std::move(agenda.purposes);
    asking_ = std::make_unique<search::Problem>(std::move(reduced), std::move(agenda.goals));
  }

  // Returns what the states lack, or nothing once `result` has the verdict.
  std::string answer(check::Explored& explored, check::PropertyResult& result) {
    if (std::string lack = what_is_missing(explored.problem->model); !lack.empty()) return lack;
    for (size_t goal = 0; goal < purposes_.size(); ++goal) {
      if (std::string lack = pursue(explored, goal, result); !lack.empty()) return lack;
    }
    if (!result.timelines.empty()) return {};
    result.rests_on = check::timing_bounds(explored.problem->model, explored.tracked);
    if (property_.kind == core::PropertyKind::Reachable) {
      check::mark_unreached(!explored.limits_reached.empty(), result);
      return {};
    }
    if (explored.time_was_stopped) {
      check::mark_time_stopped(result);
      return {};
    }
    check::certify_holds(solver_, model_, property_, *explored.space);
    result.verdict = check::Verdict::Holds;
    result.certified = true;
    if (property_.trigger && !triggered_) check::mark_vacuous(property_, result);
    return {};
  }

 private:
  // A slot with several values in the search was followed exactly, along with all that bears on it.
  [[nodiscard]] std::string what_is_missing(const core::Model& searched) const {
    const core::Model& needed = asking_->model;
    for (size_t type = 0; symmetry_ && type < needed.symmetric.size(); ++type) {
      const auto& [name, members, twin] = needed.symmetric[type];
      for (size_t member = 0; member < members.size(); ++member) {
        const int taken_for = searched.symmetric[type].twin[member];
        if (twin[member] != twin[taken_for])
          return fmt::format("did not tell {} from {}", members[taken_for], members[member]);
      }
    }
    for (size_t slot = 0; slot < needed.slots.size(); ++slot) {
      if (!needed.slots[slot].range.single() && searched.slots[slot].range.single())
        return "left out " + needed.slots[slot].name;
    }
    for (size_t action = 0; action < needed.actions.size(); ++action) {
      if (needed.actions[action].guard != core::kFalse && searched.actions[action].guard == core::kFalse)
        return "left out " + needed.actions[action].id;
    }
    return {};
  }

  // Such a deadline can force steps into a run that a search for this property alone would do without.
  [[nodiscard]] bool followed_other_clocks(const check::Explored& explored) const {
    return std::ranges::any_of(explored.problem->timed, [&](int index) {
      const core::Action& action = asking_->model.actions[index];
      return explored.tracked[action.family] && action.guard == core::kFalse;
    });
  }

  // The search has already looked for the model's own errors and limits.
  std::string pursue(check::Explored& explored, size_t goal, check::PropertyResult& result) {
    using enum Purpose::Kind;
    const Purpose& purpose = purposes_[goal];
    const bool is_error = purpose.is_error();
    if (purpose.kind == Limit || (purpose.kind == Trigger && !result.timelines.empty())) return {};
    if (is_error && (property_.errors.empty() || property_.of_steps != (purpose.kind == StepError))) return {};
    std::optional<core::Run> run = search::look_up(*explored.space, *asking_, goal);
    if (purpose.kind == Trigger) triggered_ = run.has_value();
    if (!run) return is_error || explored.stats.exhaustive ? "" : "ended as soon as it had its answer";
    if (is_error) return "met a state in which this may have no value";
    if (purpose.kind != Trigger && followed_other_clocks(explored)) return "followed clocks that do not bear on this";
    run = check::realize(solver_, model_, std::move(*run), asking_->timed);
    if (!run) return "did not follow every clock that bears on this";
    if (purpose.kind != Trigger)
      check::record_decision(solver_, model_, property_, {*run, asking_->timed, purpose.blame}, result);
    return {};
  }

  const core::Model& model_;
  const core::Property& property_;
  bool symmetry_;
  smt::Solver solver_;
  std::vector<Purpose> purposes_;
  std::unique_ptr<search::Problem> asking_;
  bool triggered_ = false;
};

std::optional<check::Result> recall(std::list<check::Explored>& kept, Question& question,
                                    const check::PropertyResult& undecided, std::string& why_not) {
  for (check::Explored& explored : kept) {
    check::PropertyResult property = undecided;
    const std::string lack = question.answer(explored, property);
    if (lack.empty())
      return check::Result{
          .properties = {property}, .stats = explored.stats, .limits_reached = explored.limits_reached};
    if (why_not.empty()) why_not = "the earlier one " + lack;
  }
  return {};
}

}  // namespace

Answer Memory::decide(const core::Model& model, const std::vector<std::string>& properties, Budget& budget) {
  const std::vector<const core::Property*> selected = check::select_properties(model, properties);
  const core::Property& first = *selected.front();
  Answer answer;
  if (!kept_.empty() && selected.size() == 1 && first.claim == core::Claim::Safety) {
    check::PropertyResult undecided{first.name, first.kind};
    try {
      Question question(model, first, options_, budget);
      if (auto result = recall(kept_, question, undecided, answer.why_searched)) return {std::move(*result), true};
    } catch (const Stopped& stopped) {
      undecided.note = fmt::format("the check was cut short: {}", stopped.what());
      return {{.properties = {undecided}, .stopped = stopped.what()}};
    }
  }
  check::Options options = options_;
  options.properties = properties;
  std::optional<check::Explored> explored;
  answer.result = check::check_and_keep(model, options, budget, explored);
  if (explored) keep(std::move(*explored));
  return answer;
}

// Whole searches come before those that ended early, and new ones before old.
void Memory::keep(check::Explored explored) {
  constexpr size_t kMostKept = 3;
  kept_.push_front(std::move(explored));
  kept_.sort(
      [](const check::Explored& a, const check::Explored& b) { return a.stats.exhaustive && !b.stats.exhaustive; });
  if (kept_.size() > kMostKept) kept_.pop_back();
}

}  // namespace kr::explore
