// Gives each method in turn ever more time, and starts again whenever a run shows that more clocks are needed.
#include "proof/reach/reach.hpp"

#include <fmt/core.h>

#include <chrono>

#include "base/error.hpp"
#include "core/reduce.hpp"
#include "proof/reach/attempt.hpp"
#include "proof/reach/guesser.hpp"
#include "proof/reach/guided.hpp"
#include "proof/reach/patterns.hpp"
#include "proof/reach/proof.hpp"
#include "proof/reach/runs.hpp"

namespace kr::reach {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = Answer::Kind;

// However little patience is left, plain induction and the check of a finished proof get this long.
constexpr Millis kLeastForInduction = 1000;
constexpr Millis kLeastForChecking = 10'000;

// What lasts from one choice of clocks to the next.
struct Case {
  Question question;
  Budget& budget;
  Guided* guided;
  Clock::time_point start = Clock::now();
  std::vector<bool> tracked = std::vector<bool>(question.model.actions.size());  // By family.
  std::optional<Answer> reached{};  // A real run, while a shorter one is sought.
  Answer unknown{};

  [[nodiscard]] Millis time_left() const {
    return question.patience - std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start).count();
  }
};

// The work with one choice of clocks.
class Round {
 public:
  explicit Round(Case& whole)
      : case_(whole),
        question_(whole.question),
        system_(question_.model, question_.assumption, whole.tracked),
        goal_{question_.claim, question_.goals, system_.meets_any(question_.goals)},
        proof_(system_, goal_.met) {
    for (const Lemma& lemma : question_.lemmas)
      lemmas_.push_back({lemma.name, {lemma.broken}, system_.meets(lemma.broken)});
  }

  // Nothing if there are clocks to add.
  std::optional<Answer> run() {
    if (!case_.reached) try_induction(open_ranges(system_));
    // A method that gives up at once leaves time over, but more of it would not help.
    for (Millis slice = 250; !over() && case_.time_left() > 0 && slice / 16 < question_.patience; slice *= 3) {
      if (case_.guided != nullptr) follow_search(slice);
      pursue(goal_, slice);
      const size_t proved = lemmas_used().size();
      for (Subject& lemma : lemmas_) pursue(lemma, slice / std::ssize(lemmas_));
      if (!over() && lemmas_used().size() > proved) try_induction({});
    }
    if (case_.reached && !wants_clocks_) shorten();
    if (wants_clocks_) return {};
    return case_.reached ? *case_.reached : proved_.value_or(case_.unknown);
  }

 private:
  // The goals, or a lemma.
  struct Subject {
    std::string name;
    std::vector<core::Goal> goals;
    Expr met;
    Kind verdict = Kind::Unknown;
    std::unique_ptr<Guesser> guesser{};
  };
  using Method = std::function<Finding(const Inquiry&)>;

  [[nodiscard]] bool over() const { return wants_clocks_ || proved_ || case_.reached; }

  [[nodiscard]] std::vector<std::string> lemmas_used() const {
    std::vector<std::string> names;
    for (const Subject& lemma : lemmas_) {
      if (lemma.verdict == Kind::Unreachable) names.push_back(lemma.name);
    }
    return names;
  }

  template <class Work>
  bool inquire(const Subject& subject, std::string_view activity, Millis time, Work work) {
    case_.budget.announce(fmt::format("{}: {}", subject.name, activity));
    return attempt(system_, case_.budget, time, [&](Unrolling& unrolling, Budget& share) {
      work(Inquiry{unrolling, proof_.known(unrolling), subject.met, share});
    });
  }

  // The lemmas that are still open, and then our own.
  void keep_inductive_lemmas(const Inquiry& inquiry, const std::vector<Expr>& patterns) {
    std::vector<Expr> candidates;
    for (const Subject& lemma : lemmas_)
      candidates.push_back(lemma.verdict == Kind::Unknown ? system_.pool.negate(lemma.met) : core::kFalse);
    candidates.insert(candidates.end(), patterns.begin(), patterns.end());
    const std::vector<bool> kept = inductive_subset(inquiry, candidates);
    inquiry.budget.check();
    Expr all = core::kTrue;
    for (size_t i = 0; i < kept.size(); ++i) all = system_.pool.both(all, kept[i] ? candidates[i] : core::kTrue);
    if (all != core::kTrue) proof_.add("the lemmas that are inductive together hold", inquiry.unrolling.at(all));
    for (size_t i = 0; i < lemmas_.size(); ++i) {
      if (kept[i]) lemmas_[i].verdict = Kind::Unreachable;
    }
  }

  void try_induction(const std::vector<Expr>& patterns) {
    const auto time = [&] { return std::max(case_.time_left() / 3, kLeastForInduction); };
    if (!lemmas_.empty() || !patterns.empty())
      inquire(goal_, "sifting lemmas", time(),
              [&](const Inquiry& inquiry) { keep_inductive_lemmas(inquiry, patterns); });
    apply(goal_, "induction", time(), [&](const Inquiry& inquiry) -> Finding {
      const std::optional<Breach> breach = breach_induction(inquiry);
      inquiry.budget.check();
      if (!breach) return {!inquiry.unrolling.at(inquiry.target)};
      if (!breach->move) return {.trace = Trace{breach->from}};
      case_.unknown = obstacle_at(system_, breach->from, *breach->move, goal_.goals);
      return {};
    });
  }

  // Once the states are listed, the claim is all but known to be true, and so this gets most of the time. If a
  // borrowed fence will not do, it goes on to list states of its own.
  void follow_search(Millis slice) {
    for (bool again = true; again && !over() && case_.time_left() > 0;) {
      case_.reached = case_.guided->list(std::min(6 * slice, case_.time_left() / 2 + 1));
      if (!case_.guided->promising()) return;
      proved_ = case_.guided->prove(std::clamp<Millis>(case_.time_left(), 1, 40 * slice),
                                    std::max(case_.time_left(), kLeastForChecking));
      again = !case_.guided->promising();
    }
  }

  void pursue(Subject& subject, Millis slice) {
    const auto offer = [&](std::string_view name, Millis time, const Method& method) {
      // None gets all that is left.
      if (!over() && subject.verdict == Kind::Unknown && case_.time_left() > 0)
        apply(subject, name, std::min(time, case_.time_left() * 2 / 3), method);
    };
    offer("strengthened induction", 8 * slice, [&](const Inquiry& inquiry) {
      if (!subject.guesser) subject.guesser = std::make_unique<Guesser>(system_, subject.met);
      return subject.guesser->run(inquiry);
    });
    if (!over() && &subject == &goal_ && goal_.guesser && !std::exchange(mined_, true))
      try_induction(patterns_in(system_, goal_.guesser->samples()));
    offer("k-induction", 2 * slice, [&](const Inquiry& inquiry) {
      return search_bounded(inquiry, system_.meets_any(subject.goals, false), true);
    });
    offer("Spacer", 2 * slice, ask_spacer);
  }

  // Only a closed model's run is shown as it is.
  void shorten() {
    constexpr Millis kTime = 2000;
    constexpr size_t kHopeless = 60;
    if (case_.reached->shortest || !system_.model.unknowns.empty() || case_.reached->run.actions.size() > kHopeless)
      return;
    apply(goal_, "a search for a shorter run", std::min(kTime, case_.time_left()), [&](const Inquiry& inquiry) {
      return search_bounded(inquiry, system_.meets_any(goal_.goals, false), false);
    });
  }

  void apply(Subject& subject, std::string_view name, Millis time, const Method& method) {
    Finding found;
    bool claimed = false;
    inquire(subject, name, time, [&](const Inquiry& inquiry) {
      const Finding finding = method(inquiry);
      inquiry.budget.check();
      if (finding.invariant)
        proof_.add(fmt::format("the invariant for {}, by {}, holds", subject.name, name), *finding.invariant,
                   finding.depth);
      claimed = finding.invariant.has_value();
      found.trace = finding.trace;
      found.shortest = finding.shortest;
    });
    if (found.trace) confirm(subject, *found.trace, found.shortest);
    if (claimed && &subject != &goal_) subject.verdict = Kind::Unreachable;
    if (claimed && &subject == &goal_) conclude(name);
  }

  void confirm(Subject& subject, const Trace& trace, bool shortest) {
    Answer answer = run_along(system_, trace, subject.goals);
    answer.shortest = shortest || answer.run.actions.empty();
    const std::vector<int> conflict = clocks_against(system_.model, answer, case_.tracked, case_.budget);
    if (conflict.empty()) {
      subject.verdict = Kind::Reachable;
      if (&subject == &goal_) case_.reached = std::move(answer);
      return;
    }
    if (std::ranges::all_of(conflict, [&](int family) { return case_.tracked[family]; }))
      throw InternalError("Z3 finds no timestamps for a run that it timed");
    for (const int family : conflict) case_.tracked[family] = true;
    wants_clocks_ = true;
  }

  void conclude(std::string_view method) {
    Answer answer{.kind = Kind::Unreachable, .method = std::string(method), .lemmas = lemmas_used()};
    bool stands = false;
    const bool checked = inquire(
        goal_, "checking the proof", std::max(case_.time_left(), kLeastForChecking), [&](const Inquiry& inquiry) {
          stands = proof_.stands(inquiry.unrolling, question_.certify ? &answer.certificate : nullptr);
          inquiry.budget.check();
        });
    if (checked && stands) {
      proved_ = std::move(answer);
    } else {
      proof_.retract();
    }
  }

  Case& case_;
  Question& question_;
  System system_;
  Subject goal_;
  Proof proof_;
  std::vector<Subject> lemmas_;
  bool mined_ = false;
  bool wants_clocks_ = false;
  std::optional<Answer> proved_;
};

}  // namespace

void reduce_to_goals(Question& question, Budget& budget) {
  std::vector<core::Goal> goals = question.goals;
  for (const Lemma& lemma : question.lemmas) goals.push_back(lemma.broken);
  core::reduce(question.model, goals, budget);
  auto reduced = goals.begin();
  for (core::Goal& goal : question.goals) goal = *reduced++;
  for (Lemma& lemma : question.lemmas) lemma.broken = *reduced++;
}

Answer decide(Question question, Budget& budget, Guided* guided) {
  std::optional<core::Model> whole;
  if (question.reduce && question.certify) whole = question.model;
  if (question.reduce) reduce_to_goals(question, budget);
  Case inquest{std::move(question), budget, guided};
  std::optional<Answer> answer;
  while (!answer) answer = Round(inquest).run();
  if (answer->kind != Kind::Unreachable || !inquest.question.certify) return *answer;

  smt::Certificate certificate;
  certificate.remark(
      fmt::format("{}, by {}. NAME@N is a value after N steps.", inquest.question.claim, answer->method));
  if (whole) {
    const Millis time = std::max(inquest.time_left(), kLeastForChecking);
    if (!certify_ranges(std::move(*whole), inquest.question.assumption, certificate, budget, time))
      return inquest.unknown;
    certificate.remark("From here on, the slots and actions that cannot affect the claim are left out.");
  }
  certificate.append(answer->certificate);
  answer->certificate = std::move(certificate);
  return *answer;
}

}  // namespace kr::reach
