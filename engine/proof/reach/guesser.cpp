#include "proof/reach/guesser.hpp"

#include "base/error.hpp"

namespace kr::reach {
namespace {

// From the likeliest reason for a set's being unreachable to the least likely. A bound on a count may hold only because
// the samples have not counted that far.
enum class Reason { State, Order, Time, Count };

Reason reason_in(const System& system, const Literal& literal) {
  Reason reason = Reason::State;
  for (const auto& [place, factor] : literal.terms) {
    const Variable& variable = system.variables[place];
    if (variable.kind == Variable::Kind::Clock) return Reason::Time;
    if (!variable.wide) continue;
    const bool alone = variable.kind == Variable::Kind::Unknown || literal.terms.size() == 1;
    reason = std::max(reason, alone ? Reason::Count : Reason::Order);
  }
  return reason;
}

// With what its bounds on counts say of each other.
Cube likeliest_first(const System& system, Cube cube) {
  const auto reason = [&](const Literal& literal) { return reason_in(system, literal); };
  Cube counts;
  std::ranges::copy_if(cube, std::back_inserter(counts), [&](const Literal& literal) {
    return reason(literal) == Reason::Order || reason(literal) == Reason::Count;
  });
  for (size_t place = 0; place < system.variables.size(); ++place) {
    std::ranges::copy_if(resolvents(counts, place), std::back_inserter(cube),
                         [&](const Literal& literal) { return reason(literal) == Reason::Order; });
  }
  std::ranges::stable_sort(cube, {}, reason);
  return cube;
}

}  // namespace

// What Z3 is asked. Each guess has a switch, and those that a refutation needs are its support. The guesser
// outlasts an attempt, so each answer is held against the budget before it is given.
class Guesser::Questions {
 public:
  Questions(const Inquiry& inquiry, const std::vector<Guess>& guesses)
      : unrolling_(inquiry.unrolling),
        budget_(inquiry.budget),
        guesses_(guesses),
        starts_(unrolling_.solver()),
        solver_(unrolling_.solver()) {
    starts_.add(unrolling_.initial());
    solver_.add(inquiry.known && unrolling_.may_wait());
  }

  std::optional<Point> initial_point(Expr condition) {
    starts_.push();
    starts_.add(unrolling_.at(condition));
    std::optional<Point> point;
    if (satisfiable(starts_.check())) point = unrolling_.point(starts_.get_model(), 0);
    starts_.pop();
    budget_.check();
    return point;
  }

  // The calls after this are about points where the condition is true.
  void focus(Expr condition) {
    if (std::exchange(focused_, true)) solver_.pop();
    added_ = lasting_;
    add_guesses();
    lasting_ = added_;
    solver_.push();
    solver_.add(unrolling_.at(condition));
  }

  std::optional<Point> point_outside_guesses() {
    add_guesses();
    z3::expr_vector switches = unrolling_.list();
    for (size_t index = 1; index < guesses_.size(); ++index) {
      if (!guesses_[index].refuted) switches.push_back(switch_of(index));
    }
    std::optional<Point> point;
    if (satisfiable(solver_.check(switches))) point = unrolling_.point(solver_.get_model(), 0);
    budget_.check();
    return point;
  }

  std::vector<size_t> support() {
    std::vector<size_t> used;
    for (const z3::expr& name : solver_.unsat_core()) used.push_back(name.decl().name().to_int() - kFirstSwitch);
    std::ranges::sort(used);
    budget_.check();
    return used;
  }

 private:
  static constexpr int kFirstSwitch = 1 << 28;  // Clear of the encoding's numbered names.

  z3::expr switch_of(size_t index) {
    z3::context& context = unrolling_.context();
    return context.constant(context.int_symbol(kFirstSwitch + static_cast<int>(index)), context.bool_sort());
  }

  void add_guesses() {
    for (; added_ < guesses_.size(); ++added_) {
      if (!guesses_[added_].refuted) solver_.add(!switch_of(added_) || !unrolling_.at(guesses_[added_].inside));
    }
  }

  Unrolling& unrolling_;
  Budget& budget_;
  const std::vector<Guess>& guesses_;
  z3::solver starts_;
  z3::solver solver_;
  bool focused_ = false;
  size_t added_ = 1;
  size_t lasting_ = 1;  // How many were added outside the focus.
};

Guesser::Guesser(System& system, Expr target) : system_(system), samples_(system, target), guesses_{{{}, target}} {}

// The unknowns get small values of all sorts, as far as the assumption allows.
void Guesser::seed(const Inquiry& inquiry) {
  constexpr size_t kStarts = 24;
  constexpr size_t kSteps = 12'000;
  Unrolling& unrolling = inquiry.unrolling;
  const std::vector<core::Unknown>& unknowns = system_.model.unknowns;
  std::minstd_rand random(1);
  z3::solver solver = unrolling.solver();
  solver.add(unrolling.initial());
  for (size_t round = 0; round < kStarts && !unknowns.empty(); ++round) {
    z3::expr_vector wishes = unrolling.list();
    for (size_t i = 0; i < unknowns.size(); ++i) {
      const size_t which = (round + i) % unknowns.size();
      const Int unit = unknowns[which].type->is(core::Type::Kind::Duration) ? 1000 : 1;
      const Int wish = std::max<Int>(unknowns[which].range.lo, 0) + unit * static_cast<Int>(random() % (2 + round));
      wishes.push_back(unrolling.value(which) == unrolling.context().int_val(wish));
      if (!satisfiable(solver.check(wishes))) wishes.pop_back();
    }
    if (!satisfiable(solver.check(wishes))) continue;
    Point start = unrolling.point(solver.get_model(), 0);
    inquiry.budget.check();
    samples_.add_start(std::move(start));
  }
  for (size_t index = 0; index < system_.starts.size() && unknowns.empty() && system_.assumption == core::kTrue;
       ++index) {
    Point point;
    for (const Expr value : system_.starts[index]) point.push_back(system_.pool.range(value).lo);
    point.push_back(0);
    samples_.add_start(std::move(point));
  }
  seeded_ = true;
  samples_.spread(kSteps, inquiry.budget);
  samples_.wander({}, kSteps, inquiry.budget);
}

const Guesser::SampleSet& Guesser::samples_in(const Literal& literal) {
  SampleSet& set = truths_[literal];
  while (set.size() < samples_.size()) set.push_back(literal.holds(samples_[set.size()]));
  return set;
}

Guesser::SampleSet Guesser::samples_in(const Cube& cube) {
  SampleSet set(samples_.size());
  set.set();
  for (const Literal& literal : cube) set &= samples_in(literal);
  return set;
}

void Guesser::learn_from(size_t sample, Budget& budget) {
  constexpr size_t kSteps = 100;
  constexpr size_t kMostSamples = 80'000;
  constexpr size_t kMostValues = size_t{1} << 23U;
  samples_.wander(sample, kSteps, budget);
  if (samples_.size() < std::min(kMostSamples, kMostValues / samples_[sample].size()))
    samples_.spread(100 * kSteps, budget);
  for (size_t index = 1; index < guesses_.size(); ++index) {
    Guess& guess = guesses_[index];
    guess.refuted = guess.refuted || samples_in(guess.cube).any();
  }
}

// Up to the nearest sample: otherwise a loop that takes time needs a guess for each time round.
void Guesser::widen_times(Cube& cube) {
  for (size_t i = 0; i < cube.size(); ++i) {
    const auto is_clock = [&](const auto& term) { return system_.variables[term.first].kind == Variable::Kind::Clock; };
    if (!system_.model.unknowns.empty() || !std::ranges::all_of(cube[i].terms, is_clock)) continue;
    Cube rest = cube;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    const SampleSet near = samples_in(rest);
    Int gap = kUnbounded;
    for (size_t sample = near.find_first(); sample != SampleSet::npos; sample = near.find_next(sample))
      gap = std::min(gap, cube[i].sum(samples_[sample]));
    if (gap < kUnbounded) cube[i].constant -= gap - 1;
  }
}

void Guesser::guess_around(const Cube& cube) {
  std::vector<SampleSet> in_first{samples_in(Cube{})};
  for (const Literal& literal : cube) in_first.push_back(in_first.back() & samples_in(literal));
  SampleSet in_kept = in_first.front();
  Guess guess{{}, core::kTrue};
  for (size_t i = cube.size(); i-- > 0;) {
    if (!in_first[i].intersects(in_kept)) continue;
    in_kept &= samples_in(cube[i]);
    guess.cube.insert(guess.cube.begin(), cube[i]);
  }
  widen_times(guess.cube);
  for (const Literal& literal : guess.cube)
    guess.inside = system_.pool.both(guess.inside, condition_of(system_, literal));
  guesses_.push_back(std::move(guess));
}

void Guesser::block(size_t index, const Point& point, Budget& budget) {
  const Expr inside = guesses_[index].inside;
  if (index == 0) return guess_around(likeliest_first(system_, implicant(system_, point, {inside})));

  const core::Evaluator value_of = system_.evaluator(point);
  size_t move = 0;
  for (; move < system_.moves.size(); ++move) {
    if (value_of(system_.moves[move].enabled) != 0 && value_of(system_.before(move, inside)) != 0) break;
  }
  if (move == system_.moves.size()) throw InternalError("Z3 found a step that the model does not have");
  std::vector<Expr> conditions;
  for (const Literal& literal : guesses_[index].cube)
    conditions.push_back(system_.before(move, condition_of(system_, literal)));
  conditions.push_back(system_.moves[move].enabled);
  Cube cube = likeliest_first(system_, after_some_delay(system_, implicant(system_, point, conditions)));
  // Other actions' deadlines are the last resort.
  conditions.push_back(system_.in_time);
  const Cube timed = implicant(system_, point, conditions);
  for (Literal& literal : after_some_delay(system_, timed)) {
    if (std::ranges::find(cube, literal) == cube.end()) cube.push_back(std::move(literal));
  }

  const size_t sample = samples_in(cube).find_first();
  if (sample == SampleSet::npos) return guess_around(cube);
  Int wait = 0;
  for (const Literal& literal : timed) {
    if (literal.factor(system_.delay_place()) < 0) wait = std::max(wait, literal.sum(samples_[sample]));
  }
  learn_from(samples_.add_successor(sample, {move, wait}), budget);
  if (!guesses_[index].refuted) throw InternalError("a sample did not get to where it was led");
}

void Guesser::justify(size_t index, Questions& questions, Budget& budget) {
  core::Pool& pool = system_.pool;
  const Expr inside = guesses_[index].inside;
  if (std::optional<Point> start = questions.initial_point(inside))
    return learn_from(samples_.add_start(*start), budget);
  Expr entered = index == 0 ? inside : core::kFalse;
  for (size_t move = 0; move < system_.moves.size() && index > 0; ++move) {
    const Expr after = system_.before(move, inside);
    if (after != inside) entered = pool.either(entered, pool.both(system_.moves[move].enabled, after));
  }
  questions.focus(entered);
  while (!guesses_[index].refuted && !samples_.met_target()) {
    const std::optional<Point> point = questions.point_outside_guesses();
    if (!point) {
      guesses_[index].support = questions.support();
      return;
    }
    block(index, *point, budget);
  }
}

std::optional<size_t> Guesser::next_doubt(std::vector<size_t>& needed) const {
  std::vector<bool> listed(guesses_.size());
  needed = {0};
  for (size_t i = 0; i < needed.size(); ++i) {
    const auto& support = guesses_[needed[i]].support;
    if (!support || std::ranges::any_of(*support, [&](size_t index) { return guesses_[index].refuted; }))
      return needed[i];
    for (const size_t index : *support) {
      if (!listed[index]) needed.push_back(index);
      listed[index] = true;
    }
  }
  return {};
}

Finding Guesser::run(const Inquiry& inquiry) {
  if (!seeded_) seed(inquiry);
  Questions questions(inquiry, guesses_);
  std::vector<size_t> needed;
  while (!samples_.met_target()) {
    if (const std::optional<size_t> doubt = next_doubt(needed)) {
      justify(*doubt, questions, inquiry.budget);
      continue;
    }
    z3::expr_vector all = inquiry.unrolling.list();
    for (const size_t index : needed) all.push_back(!inquiry.unrolling.at(guesses_[index].inside));
    return {z3::mk_and(all)};
  }
  return {.trace = samples_.trace_to_target(inquiry.budget)};
}

}  // namespace kr::reach
