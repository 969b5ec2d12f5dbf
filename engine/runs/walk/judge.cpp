#include "runs/walk/judge.hpp"

namespace kr::walk {
namespace {

using core::Claim;
using Choice = std::vector<Int>;

// Visits the cases of a safety property that this state decides.
bool each_decided(const Question& question, size_t state, const evaluate::Query::Visit& visit) {
  evaluate::Claim& claim = *question.claim;
  if (claim.outline.of_steps && state == 0) return true;
  return (claim.outline.kind == core::PropertyKind::Reachable ? claim.met() : claim.unmet())
      .each([&](std::span<const Int> choice) { return !question.asks(choice) || visit(choice); });
}

// Is shown each state of the run in turn, and then gives its findings.
class Observer {
 public:
  Observer(Walker& walker, Question question, std::optional<size_t> loop_start, bool is_thorough = false)
      : walker_(&walker),
        question_(std::move(question)),
        claim_(question_.claim),
        loop_start_(loop_start),
        is_thorough_(is_thorough),
        waits_(question_) {}

  void see(size_t state) {
    switch (claim_->outline.claim) {
      case Claim::Safety:
        each_decided(question_, state, [&](std::span<const Int> choice) {
          offer({choice.begin(), choice.end()}, {.steps = state});
          return true;
        });
        return;
      case Claim::Rate: return count(state);
      case Claim::EventuallyAlways: break;
      default: follow_waits(state);
    }
    if (loop_start_ && state >= *loop_start_ && claim_->outline.claim == Claim::EventuallyAlways) note_lapses(state);
  }

  // Once it has seen every state. The loop gets a second look, now that the suspects are known.
  void close(std::map<bool, Closure>& by_fairness) {
    const Claim claim = claim_->outline.claim;
    if (claim != Claim::EventuallyAlways) suspects_ = waits_.open();
    if (!loop_start_ || suspects_.empty()) return;
    walker_->revisit(*loop_start_, [&](size_t) {
      std::erase_if(suspects_, [&](const auto& suspect) { return !claim_->assumes(suspect.first); });
    });
    if (std::ranges::none_of(suspects_, [&](const auto& suspect) { return suspect.second <= loop_start_; })) return;
    const bool fair = claim != Claim::Deadline;
    if (!by_fairness.contains(fair)) by_fairness[fair] = walker_->close(*loop_start_, fair);
    closure_ = by_fairness[fair];
  }

  [[nodiscard]] Flaw flaw() const {
    const Claim claim = claim_->outline.claim;
    if (claim_->outline.kind == core::PropertyKind::Reachable) return {"it does not get there"};
    if (claim == Claim::Safety) return {"the invariant is true throughout"};
    if (claim == Claim::Rate) return {"no step is counted"};
    if (claim == Claim::Deadline && closure_.flaw.certain) return {"no wait begins"};
    if (!loop_start_) return {"it neither loops nor comes to rest"};
    if (!closure_.flaw.why.empty()) return closure_.flaw;
    return {claim == Claim::EventuallyAlways ? "in the end the condition stays true"
                                             : "nothing is left waiting for ever"};
  }

  std::vector<Finding> conclude() {
    const bool is_deadline = claim_->outline.claim == Claim::Deadline;
    for (const auto& [choice, since] : suspects_) {
      if (closure_.endless && since <= loop_start_) {
        offer(choice,
              {.steps = walker_->size(),
               .times = closure_.times,
               .loop_start = loop_start_,
               .round_time = closure_.round_time,
               .waiting_from = claim_->outline.claim == Claim::EventuallyAlways ? std::nullopt : std::optional(since),
               .worst_case = is_deadline ? std::optional(kUnbounded) : std::nullopt});
      }
      if (is_deadline) time_wait(choice, since, walker_->size());
    }
    for (const auto& [choice, steps] : counted_) weigh(choice, steps);
    for (Finding& finding : findings_) {
      if (finding.times.empty()) finding.times = walker_->timing_of(finding.steps).times();
    }
    return std::move(findings_);
  }

 private:
  // Of those that blame one object, it keeps the worst, and of these the first.
  void offer(const Choice& choice, Finding finding) {
    finding.claim = claim_;
    finding.choice = choice;
    finding.blamed = claim_->blamed(choice);
    const auto known = std::ranges::find(findings_, finding.blamed, &Finding::blamed);
    if (known == findings_.end()) {
      findings_.push_back(std::move(finding));
    } else if (std::pair(!finding.is_within_bounds, finding.worst_case) >
                   std::pair(!known->is_within_bounds, known->worst_case) ||
               (is_thorough_ && claim_->outline.claim == Claim::Safety && known->steps < finding.steps &&
                finding.steps == walker_->size())) {
      *known = std::move(finding);
    }
  }

  void follow_waits(size_t state) {
    for (const auto& [choice, since] : waits_.see(state)) {
      if (claim_->outline.claim == Claim::Deadline) time_wait(choice, since, state - 1);
    }
  }

  void note_lapses(size_t state) {
    if (claim_->outline.of_steps && state == loop_start_) return;
    claim_->unmet().each([&](std::span<const Int> choice) {
      if (question_.asks(choice)) suspects_.try_emplace({choice.begin(), choice.end()}, 0);
      return true;
    });
  }

  void time_wait(const Choice& choice, size_t from, size_t last) {
    for (size_t at = from; at <= last; ++at) {
      if (!walker_->has_deadline(at))
        return offer(choice, {.steps = at, .loop_start = at, .waiting_from = from, .worst_case = kUnbounded});
    }
    const Timing timing = walker_->timing_of(last);
    std::vector<Millis> times;
    const auto can_last = [&](Millis time) {
      Timing stretched = timing;
      if (!stretched.can_end_with({from, last + 1, {time, kUnbounded}})) return false;
      times = stretched.times();
      return true;
    };
    const Millis allowed = claim_->bounds(choice).time;
    if (!is_thorough_ && !can_last(allowed + 1)) return;
    const Millis longest = longest_wait(allowed, can_last);
    offer(choice, {.steps = last,
                   .times = times,
                   .waiting_from = from,
                   .worst_case = longest,
                   .is_within_bounds = longest <= allowed});
  }

  void count(size_t state) {
    if (state == 0) return;
    const Instance step = walker_->steps()[state - 1];
    const std::vector<Int> binding = walker_->stepper.binding(step);
    claim_->met().each([&](std::span<const Int> choice) {
      if (question_.asks(choice) && claim_->counts(choice, walker_->stepper.families()[step.family], binding))
        counted_[{choice.begin(), choice.end()}].push_back(state - 1);
      return true;
    });
  }

  void weigh(const Choice& choice, const std::vector<size_t>& steps) {
    if (loop_start_ && steps.back() >= *loop_start_ && !walker_->has_waits(*loop_start_) &&
        walker_->changes_since(*loop_start_).empty()) {
      return offer(choice, {.steps = walker_->size(),
                            .loop_start = loop_start_,
                            .worst_case = kUnbounded,
                            .counted = {std::ranges::lower_bound(steps, *loop_start_), steps.end()}});
    }
    const evaluate::Claim::Bounds bounds = claim_->bounds(choice);
    if (!is_thorough_ && std::ssize(steps) * bounds.weight <= bounds.most) return;
    std::vector<Millis> times;
    const auto [first, last] = busiest_window(steps.size(), [&](Window window) {
      Timing timing = walker_->timing_of(steps[window.last] + 1);
      if (!timing.can_end_with({steps[window.first] + 1, steps[window.last] + 1, {0, bounds.time}})) return false;
      times = timing.times();
      return true;
    });
    const std::span inside = std::span(steps).subspan(first, last - first + 1);
    const Int amount = std::ssize(inside) * bounds.weight;
    if (amount <= bounds.most && !is_thorough_) return;
    offer(choice, {.steps = steps[last] + 1,
                   .times = times,
                   .worst_case = amount,
                   .counted = {inside.begin(), inside.end()},
                   .is_within_bounds = amount <= bounds.most});
  }

  Walker* walker_;
  Question question_;
  evaluate::Claim* claim_;
  std::optional<size_t> loop_start_;
  bool is_thorough_;
  Waits waits_;
  Closure closure_;
  Waits::Since suspects_;  // Cases that are waiting, each since a state; or that have lapsed in the loop.
  std::map<Choice, std::vector<size_t>> counted_;
  std::vector<Finding> findings_;
};

}  // namespace

bool Question::asks(std::span<const Int> choice) const {
  if (!blamed && !cares_for) return true;
  const std::optional<Origin> object = claim->blamed(choice);
  return (!blamed || (object && is_same_name(*object, *blamed))) && (!cares_for || cares_for(object));
}

Waits::Since Waits::see(size_t state) {
  evaluate::Claim& claim = *question_.claim;
  Since over;
  std::erase_if(open_, [&](const auto& wait) { return claim.met().holds(wait.first) && over.insert(wait).second; });
  if (state > 0 && claim.outline.claim == Claim::Eventually) return over;
  claim.waiting().each([&](std::span<const Int> choice) {
    if (question_.asks(choice)) open_.try_emplace({choice.begin(), choice.end()}, state);
    return true;
  });
  return over;
}

bool is_decided(Walker& walker, const Question& question) {
  return !each_decided(question, walker.size(), [](std::span<const Int>) { return false; });
}

std::vector<Finding> judge(Walker& walker, const std::vector<Question>& questions, std::optional<size_t> loop_start) {
  std::vector<Observer> observers;
  observers.reserve(questions.size());
  for (const Question& question : questions) observers.emplace_back(walker, question, loop_start);
  const auto needs_only_the_loop = [](const Question& question) {
    return question.claim->outline.claim == Claim::EventuallyAlways;
  };
  walker.revisit(std::ranges::all_of(questions, needs_only_the_loop) ? loop_start.value_or(walker.size()) : 0,
                 [&](size_t state) {
                   for (Observer& observer : observers) observer.see(state);
                 });
  std::map<bool, Closure> closures;
  std::vector<Finding> findings;
  for (Observer& observer : observers) {
    observer.close(closures);
    std::ranges::move(observer.conclude(), std::back_inserter(findings));
  }
  return findings;
}

Judgement examine(Walker& walker, const Question& question, std::optional<size_t> loop_start,
                  const std::optional<Origin>& preferred) {
  Observer observer(walker, question, loop_start, true);
  walker.revisit(0, [&](size_t state) { observer.see(state); });
  std::map<bool, Closure> closures;
  observer.close(closures);
  const std::vector<Finding> findings = observer.conclude();
  const auto best = std::ranges::max_element(findings, {}, [&](const Finding& finding) {
    const bool is_preferred = preferred && finding.blamed && is_same_name(*finding.blamed, *preferred);
    return std::tuple(!finding.is_within_bounds, is_preferred, finding.worst_case, finding.steps);
  });
  return {best == findings.end() ? std::nullopt : std::optional(*best), observer.flaw()};
}

}  // namespace kr::walk
