#include "runs/simulate/lookout.hpp"

#include <map>

namespace kr::simulate {
namespace {

using core::Claim;
using temporal::Question;

std::optional<Sighting> late(const std::vector<std::optional<size_t>>& waiting_since, Millis allowed,
                             const Walk& walk) {
  for (size_t at = 0; at < walk.moments.size(); ++at) {
    const std::optional<size_t> since = waiting_since[at];
    if (since && walk.moments[at].due - walk.moments[*since].entered > allowed) return Sighting{at};
  }
  return {};
}

std::optional<Sighting> crowded(const std::vector<bool>& counted, const core::Property::Case& rate, const Walk& walk) {
  const auto most = static_cast<size_t>(rate.most / rate.weight);
  std::vector<Millis> times;
  for (size_t step = 0; step < walk.actions.size(); ++step) {
    if (!counted[step]) continue;
    times.push_back(walk.moments[step + 1].entered);
    if (times.size() > most && times.back() - times[times.size() - 1 - most] <= rate.time) return Sighting{step + 1};
  }
  return {};
}

}  // namespace

Lookout::Lookout(search::Problem& problem, const std::vector<const core::Property*>& properties,
                 const check::Agenda& agenda, std::span<const core::Goal> observed)
    : problem_(problem), agenda_(agenda), enablings_(problem), tally_(enablings_, true) {
  for (const check::Agenda::Inquiry& inquiry : agenda.inquiries) {
    questions_.emplace_back(problem, properties[inquiry.property]->claim, observed[0], observed[1], observed[2],
                            observed[3]);
    observed = observed.subspan(4);
  }
  kernel_ = std::make_unique<interpreter::Interpreter>(problem.kernel_source());
}

Lookout::Rows Lookout::probe(size_t which, const Walk& walk) const {
  const size_t count = walk.moments.size();
  Rows rows{core::row_words(problem_.probes[which]), {}};
  rows.bits.resize(count * rows.words);
  for (size_t first = 0; first < count; first += core::kBatch) {
    kernel_->probe(which, &walk.states[first * problem_.layout.words], std::min(core::kBatch, count - first),
                   &rows.bits[first * rows.words]);
  }
  return rows;
}

int Lookout::step_that_meets(const core::Goal& goal, const Walk& walk, size_t state) const {
  const core::Model& model = problem_.model;
  const core::State values = problem_.layout.unpack(&walk.states[state * problem_.layout.words]);
  const core::Evaluator value_of = core::evaluator(model.pool, values);
  for (const auto& [action, when] : goal.steps) {
    if (!model.waits(model.actions[action]) && value_of(model.actions[action].guard) != 0 && value_of(when) != 0)
      return action;
  }
  throw InternalError("a random run met a goal by no step");
}

std::optional<Sighting> Lookout::goal(size_t index, const Walk& walk) {
  const core::Goal& goal = problem_.goals[index];
  if (goal.impossible()) return {};
  const Rows rows = probe(search::Problem::goal_probe(index), walk);
  const std::vector<int>& waiting = problem_.waiting[index];
  for (size_t at = 0; at < walk.moments.size(); ++at) {
    if (rows.at(at, 0)) return goal.steps.empty() ? Sighting{at} : Sighting{at, step_that_meets(goal, walk, at)};
    for (size_t i = 0; i < waiting.size(); ++i) {
      if (rows.at(at, i + 1) && !std::ranges::binary_search(walk.moments[at].too_early, waiting[i]))
        return Sighting{at, waiting[i]};
    }
  }
  return {};
}

// Time that is stopped by a cut step is a limit reached, and no error.
std::optional<Sighting> Lookout::timelock(const Walk& walk) {
  if (walk.stuck.empty()) return {};
  if (enablings_.at_limit(enablings_.add(probe(enablings_.probe(), walk)[walk.actions.size()]))) return {};
  return Sighting{walk.actions.size()};
}

Lookout::Reading Lookout::read(const Question& question, const Walk& walk) const {
  const Rows rows = probe(question.probe, walk);
  const std::vector<int>& markable = question.marked_actions;
  Reading reading;
  std::optional<size_t> since;
  for (size_t at = 0; at < walk.moments.size(); ++at) {
    if (!since && rows.at(at, Question::kPremise) && (question.claim != Claim::Eventually || at == 0)) since = at;
    if (rows.at(at, Question::kAwaited)) since.reset();
    reading.waiting_since.push_back(since);
    reading.assumed.push_back(rows.at(at, Question::kAssuming));
    reading.unmet.push_back(!rows.at(at, Question::kAwaited));
    if (at == walk.actions.size()) break;
    const auto step = std::ranges::lower_bound(markable, walk.actions[at]);
    reading.marked.push_back(step != markable.end() && *step == walk.actions[at] &&
                             rows.at(at, Question::kFirstStep + (step - markable.begin())));
  }
  return reading;
}

std::optional<Sighting> Lookout::violation(size_t inquiry, const Walk& walk) {
  const Question& question = questions_[inquiry];
  const core::Property::Case& instance = *agenda_.inquiries[inquiry].instance;
  const Reading reading = read(question, walk);
  if (question.claim == Claim::Rate) return crowded(reading.marked, instance, walk);
  if (question.claim == Claim::Deadline) return late(reading.waiting_since, instance.time, walk);
  return endless(reading, question.claim == Claim::EventuallyAlways, walk);
}

bool Lookout::can_repeat(const Walk& walk, const std::vector<std::uint32_t>& enabled, size_t from, size_t to) {
  const std::span rows = std::span(enabled).subspan(from, to - from + 1);
  tally_.clear();
  for (const std::uint32_t row : rows) tally_.add_state(row);
  for (size_t step = from; step < to; ++step) tally_.add_step(walk.actions[step]);
  return !tally_.starves() && std::ranges::none_of(rows, [&](std::uint32_t row) { return tally_.slights(row); }) &&
         std::ranges::any_of(rows, [&](std::uint32_t row) { return tally_.is_free(row); });
}

// Within a stretch of states that a violation could stay in, each state may be one of rest, or close a loop with its
// first visit. Once the stretch is long, it tries a loop only if that is half as long again as any before.
std::optional<Sighting> Lookout::endless(const Reading& reading, bool settles, const Walk& walk) {
  constexpr size_t kLoopsAlwaysTried = 64;
  const auto may_stay = [&](size_t at) { return reading.assumed[at] && (settles || reading.waiting_since[at]); };
  const size_t words = problem_.layout.words;
  std::vector<std::uint32_t> enabled;
  std::map<std::vector<Word>, size_t> first_visits;
  std::optional<size_t> last_lapse;  // The latest state that is unmet, or was left by a marked step.
  size_t longest = 0;
  for (size_t at = 0; at < walk.moments.size(); ++at) {
    if (at > 0 && reading.marked[at - 1]) last_lapse = at - 1;
    if (reading.unmet[at]) last_lapse = at;
    if (!may_stay(at)) {
      first_visits.clear();
      longest = 0;
      continue;
    }
    if (enabled.empty()) {
      const Rows rows = probe(enablings_.probe(), walk);
      for (size_t state = 0; state < walk.moments.size(); ++state) enabled.push_back(enablings_.add(rows[state]));
    }
    if (reading.unmet[at] && can_repeat(walk, enabled, at, at)) return Sighting{at, {}, at};
    const Word* state = &walk.states[at * words];
    const size_t first = first_visits.try_emplace({state, state + words}, at).first->second;
    const size_t length = at - first;
    if (length == 0 || last_lapse < first || (length > kLoopsAlwaysTried && 2 * length < 3 * longest)) continue;
    longest = std::max(longest, length);
    if (can_repeat(walk, enabled, first, at)) return Sighting{at, {}, first};
  }
  return {};
}

}  // namespace kr::simulate
