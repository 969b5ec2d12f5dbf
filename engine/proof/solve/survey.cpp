#include "proof/solve/survey.hpp"

#include <fmt/core.h>

#include "core/stall.hpp"
#include "proof/solve/monitor.hpp"
#include "proof/solve/wording.hpp"

namespace kr::solve {
namespace {

constexpr size_t kMostSearches = 200;
constexpr Millis kLongestSurvey = 120'000;
constexpr Int kFewValues = 1000;
constexpr Millis kFirstPatience = 10'000;
constexpr int kMostFailedProofs = 2;

Millis since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Survey::Survey(const Task& task, Opening& opening, Grid& grid, Findings& findings, Prober& prober, Budget& budget)
    : task_(task),
      opening_(opening),
      grid_(grid),
      sets_(grid.pool()),
      findings_(findings),
      prober_(prober),
      budget_(budget),
      efforts_(findings.concerns.size()) {}

void Survey::probe(const Point& point, Budget& budget) {
  budget_.announce("searching with " + spell(opening_.axes, point));
  const auto start = std::chrono::steady_clock::now();
  const std::vector<size_t> quiet = prober_.probe(point, budget);
  slowest_search_ = std::max(slowest_search_, since(start));
  const bool safe = grid_.has(point) && !grid_.contains(findings_.unsafe(sets_), point);
  for (size_t index = 0; index < efforts_.size(); ++index) {
    size_t& count = efforts_[index].quiet_searches;
    if (std::ranges::count(quiet, index) > 0 && (safe || findings_.concerns[index].needs_a_witness)) ++count;
  }
}

bool Survey::venture(const std::function<void(Budget&)>& work) {
  constexpr Millis kLeast = 5000;
  Budget share(budget_, std::max(kLeast, 10 * slowest_search_));
  try {
    work(share);
    return true;
  } catch (const Stopped&) {
    budget_.check();
    return false;
  }
}

// The far end of a duration: a verdict there may carry back over every shorter one. Some properties hold under any
// deadline but not without one, so `unbounded` is not enough.
void Survey::try_extremes(const Point& from) {
  for (size_t i = 0; i < from.size(); ++i) {
    const Axis& axis = opening_.axes[i];
    Point point = from;
    for (const Int value : {kUnbounded, grid_.whole()[i].hi}) {
      point[i] = grid_.whole()[i].hi;
      if (!axis.is_duration || !axis.open_above || !grid_.contains(findings_.open(sets_), point)) break;
      point[i] = value;
      venture([&](Budget& share) { probe(point, share); });
    }
  }
}

// The same goes for any point far ahead.
void Survey::leap(Int from) {
  const Int step = grid_.steps()[0];
  const std::vector<core::Range> open = grid_.intervals(findings_.open(sets_));
  const Int last = std::ranges::find_if(open, [&](core::Range interval) { return interval.hi >= from; })->hi;
  const Int ahead = std::min((last - from) / step / 2, std::abs(from) / step + 1);
  if (ahead > 1) leaps_ = venture([&](Budget& share) { probe({from + ahead * step}, share); });
}

bool Survey::few_are_left() {
  if (opening_.parts.empty()) return true;
  if (opening_.axes.size() > 1) return false;
  Int count = 0;
  for (const core::Range interval : grid_.intervals(findings_.open(sets_)))
    count += static_cast<Int>(interval.span()) / grid_.steps()[0] + 1;
  return count <= kFewValues;
}

bool Survey::is_weary() const {
  return prober_.searches() >= kMostSearches || (!budget_.has_deadline() && since(start_) > kLongestSurvey);
}

void Survey::run() {
  if (grid_.has(opening_.usual)) venture([&](Budget& share) { probe(opening_.usual, share); });
  for (size_t round = 0;; ++round) {
    budget_.check();
    const std::optional<Point> next = grid_.nearest(findings_.open(sets_), Point(opening_.axes.size()));
    if (!next) return;
    if (try_a_proof()) continue;
    if (is_weary() && !few_are_left()) return;
    if (round == 1 && !opening_.parts.empty()) {
      try_extremes(grid_.has(opening_.usual) ? opening_.usual : *next);
    } else if (round % 2 == 1 && leaps_ && opening_.axes.size() == 1 && !opening_.parts.empty()) {
      leap(next->front());
    } else {
      probe(*next, budget_);
    }
  }
}

// Searches that keep finding nothing suggest that there is nothing left to find.
bool Survey::try_a_proof() {
  const size_t enough = 3 * opening_.axes.size();
  for (size_t index = 0; index < efforts_.size(); ++index) {
    Effort& effort = efforts_[index];
    if (effort.failed_proofs >= kMostFailedProofs || effort.quiet_searches < enough << (3 * effort.failed_proofs))
      continue;
    prove(index);
    return true;
  }
  return false;
}

reach::Answer Survey::ask(const Concern& concern, Expr values, bool on_grid_only, Millis patience) {
  core::Model& open = opening_.parts[concern.part];
  core::Pool& pool = open.pool;
  Expr assumption = pool.both(condition_in(open, grid_.cover(values)), condition_in(open, {sides_of(grid_.whole())}));
  for (int index = 0; index < std::ssize(open.unknowns) && on_grid_only; ++index) {
    const Expr value = pool.slot(index, open.unknowns[index].range, core::Op::Unknown);
    const Expr rest = pool.make(core::Op::Mod, value, pool.constant(grid_.steps()[index]));
    assumption = pool.both(assumption, pool.equal(rest, pool.constant(0)));
  }
  // An invariant holds within the limits that it reaches. For the others, a limit leaves the question open.
  const bool is_invariant = open.properties[concern.property].kind == core::PropertyKind::Invariant;
  std::optional<reach::Question> question =
      as_reachability(open, concern.property, !is_invariant || prober_.limits_reached().empty());
  if (!question) return {};
  // Time cannot stop either if no state that stalls is ever reached. One that is reached shows nothing.
  const size_t real_goals = question->goals.size();
  if (!concern.needs_a_witness && !reach::time_always_passes(open, assumption, budget_)) {
    Expr stalls = core::kFalse;
    for (const core::Action& action : open.actions)
      stalls = question->model.pool.either(
          stalls, core::stalls(question->model.pool, action.guard, action.after, action.within));
    question->goals.push_back({stalls});
  }
  question->assumption = assumption;
  question->reduce = task_.options.reduce;
  question->certify = task_.certificate != nullptr;
  question->patience = patience;
  reach::Answer answer = reach::decide(std::move(*question), budget_);
  return answer.kind == reach::Answer::Kind::Reachable && answer.goal >= real_goals ? reach::Answer()
                                                                                    : std::move(answer);
}

void Survey::prove(size_t index) {
  using Kind = reach::Answer::Kind;
  Concern& concern = findings_.concerns[index];
  Effort& effort = efforts_[index];
  const Expr undecided = sets_.both(findings_.open(sets_), sets_.negate(sets_.either(concern.holds, concern.fails)));
  if (!grid_.nearest(undecided, Point(opening_.axes.size()))) {
    effort.failed_proofs = kMostFailedProofs;
    return;
  }
  // What is known to hold is asked about again, as one region is easier than what is left of it.
  const Expr excluded = sets_.either(findings_.unsafe(sets_), findings_.given_up);
  const Expr values = sets_.negate(sets_.either(excluded, concern.needs_a_witness ? concern.holds : core::kFalse));
  const Millis patience = kFirstPatience << (2 * effort.failed_proofs);
  reach::Answer answer = ask(concern, values, false, patience);
  if (answer.kind == Kind::Reachable && !grid_.has(answer.unknowns)) {
    probe(answer.unknowns, budget_);
    if (!grid_.nearest(sets_.both(values, findings_.unsafe(sets_)), answer.unknowns))
      answer = ask(concern, values, true, patience);
    if (answer.kind == Kind::Reachable && !grid_.has(answer.unknowns)) return;
  }
  if (answer.kind == Kind::Unreachable) {
    Expr& known = concern.needs_a_witness ? concern.fails : concern.holds;
    grid_.add(known, values);
    const std::string where = condition_of(opening_.axes, grid_, values);
    concern.proof = fmt::format("Z3 proved by {} that {} {} {}", answer.method, concern.name,
                                concern.needs_a_witness ? "fails" : "holds",
                                where == "true" ? "for every value" : "where " + where);
    effort = {.failed_proofs = kMostFailedProofs, .certificate = std::move(answer.certificate)};
  } else if (answer.kind == Kind::Unknown || !confirms(index, answer.unknowns)) {
    effort = {.failed_proofs = effort.failed_proofs + 1};
  }
}

// Whether a search at a point where Z3 found a run has settled that point, or else met a scope limit.
bool Survey::confirms(size_t index, const Point& point) {
  const Concern& concern = findings_.concerns[index];
  const auto is_settled = [&] {
    return grid_.contains(
        concern.needs_a_witness ? sets_.either(concern.holds, findings_.broken) : findings_.unsafe(sets_), point);
  };
  const size_t limits = prober_.limits_reached().size();
  if (!venture([&](Budget& share) { probe(point, share); })) return false;
  if (is_settled() || grid_.contains(findings_.given_up, point) || prober_.limits_reached().size() > limits)
    return true;
  if (limits > 0 || (concern.needs_a_witness && grid_.contains(findings_.unsafe(sets_), point) &&
                     !grid_.contains(concern.fails, point)))
    return false;
  throw InternalError(fmt::format("Z3 finds a run that decides {} with {}, and the search finds none", concern.name,
                                  spell(opening_.axes, point)));
}

// A proof of the whole region, where Z3 can find one, leaves nothing to the search.
void Survey::certify(smt::Certificate& certificate) {
  const Expr safe = findings_.safe(sets_);
  if (opening_.parts.empty() || !grid_.nearest(safe, Point(opening_.axes.size()))) return;
  for (size_t index = 0; index < efforts_.size(); ++index) {
    const Concern& concern = findings_.concerns[index];
    if (concern.needs_a_witness) continue;
    smt::Certificate& proof = efforts_[index].certificate;
    if (proof.obligations() == 0) {
      reach::Answer answer = ask(concern, safe, false, kFirstPatience);
      if (answer.kind == reach::Answer::Kind::Unreachable) proof = std::move(answer.certificate);
    }
    proof.obligations() == 0 ? prober_.certify(index, certificate) : certificate.append(proof);
  }
}

}  // namespace kr::solve
