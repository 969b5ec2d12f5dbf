#include "runs/walk/judge.hpp"

namespace kr::walk {
namespace {

using core::Claim;
using Choice = std::vector<Int>;

bool is_asked(const Question& question, std::span<const Int> choice) {
  if (!question.blamed) return true;
  const std::optional<Origin> blamed = question.claim->blamed(choice);
  return blamed && is_same_name(*blamed, *question.blamed);
}

// Visits the cases of a safety property that this state decides.
bool each_decided(const Question& question, size_t state, const evaluate::Query::Visit& visit) {
  evaluate::Claim& claim = *question.claim;
  if (claim.outline.of_steps && state == 0) return true;
  return (claim.outline.kind == core::PropertyKind::Reachable ? claim.met() : claim.unmet())
      .each([&](std::span<const Int> choice) { return !is_asked(question, choice) || visit(choice); });
}

// Is shown each state of the run in turn, and then gives its findings.
class Observer {
 public:
  Observer(Walker& walker, Question question, std::optional<size_t> loop_start)
      : walker_(&walker), question_(std::move(question)), claim_(question_.claim), loop_start_(loop_start) {}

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

  // In a second look at the loop, once the suspects are known.
  void check_assumptions() {
    std::erase_if(suspects_, [&](const auto& suspect) { return !claim_->assumes(suspect.first); });
  }
  [[nodiscard]] bool has_suspects() const { return !suspects_.empty(); }

  std::vector<Finding> conclude(const Closure& closure) {
    const bool is_deadline = claim_->outline.claim == Claim::Deadline;
    for (const auto& [choice, since] : suspects_) {
      if (closure.endless && since <= loop_start_) {
        offer(choice,
              {.steps = walker_->size(),
               .times = closure.times,
               .loop_start = loop_start_,
               .round_time = closure.round_time,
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
    } else if (finding.worst_case > known->worst_case) {
      *known = std::move(finding);
    }
  }

  void suspect_each(evaluate::Query& query, size_t since) {
    query.each([&](std::span<const Int> choice) {
      if (is_asked(question_, choice)) suspects_.try_emplace({choice.begin(), choice.end()}, since);
      return true;
    });
  }

  void follow_waits(size_t state) {
    std::erase_if(suspects_, [&](const auto& suspect) {
      const bool is_over = claim_->met().holds(suspect.first);
      if (is_over && claim_->outline.claim == Claim::Deadline) time_wait(suspect.first, suspect.second, state - 1);
      return is_over;
    });
    if (state == 0 || claim_->outline.claim != Claim::Eventually) suspect_each(claim_->waiting(), state);
  }

  void note_lapses(size_t state) {
    if (!claim_->outline.of_steps || state != loop_start_) suspect_each(claim_->unmet(), 0);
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
    if (!can_last(allowed + 1)) return;
    const Millis longest = longest_wait(allowed, can_last);
    offer(choice, {.steps = last, .times = times, .waiting_from = from, .worst_case = longest});
  }

  void count(size_t state) {
    if (state == 0) return;
    const Instance step = walker_->steps()[state - 1];
    const std::vector<Int> binding = walker_->stepper.binding(step);
    claim_->met().each([&](std::span<const Int> choice) {
      if (is_asked(question_, choice) && claim_->counts(choice, walker_->stepper.families()[step.family], binding))
        counted_[{choice.begin(), choice.end()}].push_back(state - 1);
      return true;
    });
  }

  void weigh(const Choice& choice, const std::vector<size_t>& steps) {
    if (loop_start_ && steps.back() >= *loop_start_ && !walker_->has_waits(*loop_start_) &&
        walker_->stepper.changes(*loop_start_, walker_->size()).empty()) {
      return offer(choice, {.steps = walker_->size(),
                            .loop_start = loop_start_,
                            .worst_case = kUnbounded,
                            .counted = {std::ranges::lower_bound(steps, *loop_start_), steps.end()}});
    }
    const evaluate::Claim::Bounds bounds = claim_->bounds(choice);
    if (std::ssize(steps) * bounds.weight <= bounds.most) return;
    std::vector<Millis> times;
    const auto [first, last] = busiest_window(steps.size(), [&](Window window) {
      Timing timing = walker_->timing_of(steps[window.last] + 1);
      if (!timing.can_end_with({steps[window.first] + 1, steps[window.last] + 1, {0, bounds.time}})) return false;
      times = timing.times();
      return true;
    });
    const std::span inside = std::span(steps).subspan(first, last - first + 1);
    if (const Int amount = std::ssize(inside) * bounds.weight; amount > bounds.most)
      offer(
          choice,
          {.steps = steps[last] + 1, .times = times, .worst_case = amount, .counted = {inside.begin(), inside.end()}});
  }

  Walker* walker_;
  Question question_;
  evaluate::Claim* claim_;
  std::optional<size_t> loop_start_;
  std::map<Choice, size_t> suspects_;  // Cases that are waiting, each since a state; or that have lapsed in the loop.
  std::map<Choice, std::vector<size_t>> counted_;
  std::vector<Finding> findings_;
};

}  // namespace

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
  Closure closure;
  if (loop_start && std::ranges::any_of(observers, &Observer::has_suspects)) {
    walker.revisit(*loop_start, [&](size_t) { std::ranges::for_each(observers, &Observer::check_assumptions); });
    closure = walker.close(*loop_start);
  }
  std::vector<Finding> findings;
  for (Observer& observer : observers) std::ranges::move(observer.conclude(closure), std::back_inserter(findings));
  return findings;
}

}  // namespace kr::walk
