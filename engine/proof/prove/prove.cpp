// The explorer looks first, since it finds what is shallow at once. Z3 then gets each claim that is left in two rounds,
// a short and a long one, so that a hard claim holds up no easy one.
#include "proof/prove/prove.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "check/check.hpp"
#include "check/failure.hpp"
#include "proof/prove/conclusion.hpp"
#include "proof/prove/telling.hpp"
#include "proof/reach/guided.hpp"

namespace kr::prove {
namespace {

using check::Purpose;
using Clock = std::chrono::steady_clock;

constexpr Millis kLongestLook = 1'500;
constexpr Millis kLongestGlance = 3'000;
// How much more patience a proof gets once it is only a matter of time.
constexpr Millis kPromisingTimes = 6;
// A claim's part in the patience: whether a verdict hangs on it, or only what is said beside the verdict.
constexpr Millis kMainWeight = 4;
constexpr Millis kSideWeight = 1;

class Prover {
 public:
  Prover(const core::Model& model, const core::Family& family, const Options& options, Budget& budget)
      : family_(family), options_(options), budget_(budget), closed_(model, options.check.properties) {}

  check::Result run() {
    try {
      look();
      if (!result_.error) decide_claims();
    } catch (const Stopped& stopped) {
      result_.stopped = stopped.what();
    } catch (const std::bad_alloc&) {
      result_.stopped = "the system refused it more memory";
    }
    budget_.announce({});
    if (result_.error) {
      result_.properties.clear();
      return std::move(result_);
    }
    conclude(claims_, {closed_, stuck_, open_ && open_->accepted() != core::kTrue}, options_, result_);
    if (claims_.proves_any() && !time_passes_)
      result_.assumptions.emplace_back("Time never stops: that was not shown, and no proof here depends on it.");
    return std::move(result_);
  }

 private:
  void look() {
    budget_.announce("looking for short counterexamples");
    check::Options options = options_.check;
    if (options.search.backend == search::Backend::Auto) options.search.backend = search::Backend::Interpreter;
    Budget share(budget_, std::min(kLongestLook, options_.time.value_or(kUnbounded) / 5), options_.first_look);
    result_ = check::check(closed_.model(), options, share, [&](const Purpose& purpose) { met_.push_back(purpose); });
    look_ended_ = std::exchange(result_.stopped, {}).empty();
    for (check::PropertyResult& property : result_.properties) {
      const bool violated = property.verdict == check::Verdict::Violated;
      if (!violated) property = {property.name, property.kind};
      claims_.invariants.push_back({.kind = Claim::Kind::Invariant,
                                    .name = property.name,
                                    .property = claims_.invariants.size(),
                                    .refuted = violated});
    }
  }

  void decide_claims() {
    if (look_ended_ && std::ranges::all_of(claims_.invariants, &Claim::refuted)) return;
    budget_.check();
    Opening opening = open_scope(closed_.model(), family_);
    if (opening.model) open_.emplace(std::move(*opening.model), options_.check.properties);
    stuck_ = std::move(opening.stuck);
    state_claims();
    for (const bool glance : {true, false}) {
      for (Claim* claim : all_claims()) {
        pursue(*claim, true, glance);
        pursue(*claim, false, glance);
      }
    }
    if (!result_.error && claims_.proves_any()) time_passes_ = time_passes();
  }

  void state_claims() {
    for (const Purpose& purpose : (open_ ? *open_ : closed_).purposes()) {
      Claim& claim = claim_for(purpose);
      claim.stops_time = claim.kind == Claim::Kind::NoLimit && stops_time_at(purpose.site);
      if (was_met(purpose)) {
        claim.refuted = true;
      } else if (!claim.refuted || !look_ended_) {
        claim.purposes.push_back(purpose);
      }
    }
    for (Claim* claim : all_claims()) {
      if (open_ && !claim->refuted) claim->depends_on = open_->bearing_on(claim->purposes, budget_);
      const bool is_side = claim->kind == Claim::Kind::NoLimit || claim->kind == Claim::Kind::NoTrigger;
      claim->searched = is_side && result_.stats.exhaustive;
    }
    // A proof for all values needs the errors ruled out for all values.
    for (const Claim& claim : claims_.invariants)
      claims_.no_error.depends_on.insert(claim.depends_on.begin(), claim.depends_on.end());
  }

  Claim& claim_for(const Purpose& purpose) {
    switch (purpose.kind) {
      case Purpose::Kind::Violation: return claims_.invariants[purpose.property];
      case Purpose::Kind::Trigger:
        return claims_.triggers.emplace_back(
            Claim{Claim::Kind::NoTrigger,
                  fmt::format("the trigger of {} never occurs", claims_.invariants[purpose.property].name),
                  purpose.property});
      case Purpose::Kind::Limit:
        return claims_.limits.emplace_back(
            Claim{Claim::Kind::NoLimit, fmt::format("the limit at {}:{}", purpose.site.file->name, purpose.site.line)});
      default: return claims_.no_error;
    }
  }

  std::vector<Claim*> all_claims() {
    std::vector<Claim*> all;
    all.reserve(claims_.invariants.size() + 1 + claims_.limits.size() + claims_.triggers.size());
    for (Claim& claim : claims_.invariants) all.push_back(&claim);
    all.push_back(&claims_.no_error);
    for (Claim& claim : claims_.limits) all.push_back(&claim);
    for (Claim& claim : claims_.triggers) all.push_back(&claim);
    return all;
  }

  [[nodiscard]] bool stops_time_at(const Span& site) const {
    const core::Model& model = closed_.model();
    return std::ranges::any_of(model.actions,
                               [&](const core::Action& action) { return check::stops_time_at(model, action, site); });
  }

  [[nodiscard]] bool was_met(const Purpose& purpose) const {
    return std::ranges::any_of(met_, [&](const Purpose& each) { return same_purpose(each, purpose); });
  }

  // 0 if the answer would change nothing in the report.
  [[nodiscard]] Millis weight(const Claim& claim) const {
    if (result_.error || (!claim.wants_open() && !claim.wants_closed())) return 0;
    const auto awaits_it = [](const Claim& invariant) { return invariant.proof && !invariant.refuted; };
    switch (claim.kind) {
      case Claim::Kind::Invariant: return claim.refuted ? kSideWeight : kMainWeight;
      case Claim::Kind::NoError:
        if (std::ranges::all_of(claims_.invariants, &Claim::refuted)) return 0;
        return std::ranges::any_of(claims_.invariants, awaits_it) ? kMainWeight : kSideWeight;
      case Claim::Kind::NoLimit: return claims_.proves_any() ? kSideWeight : 0;
      default: return claims_.proves(claim.property) ? kSideWeight : 0;
    }
  }

  // Part of what is left is kept back, for Z3's overrun and for telling what it found.
  Millis patience_for(const Claim& claim) {
    const Millis usual = options_.patience * weight(claim) / kMainWeight;
    if (!options_.time) return usual;
    const std::vector<Claim*> all = all_claims();
    Millis waiting = 0;
    for (auto each = std::ranges::find(all, &claim); each != all.end(); ++each) waiting += weight(**each);
    const Millis share = time_left() / 10 * 9 / std::max(waiting, kSideWeight) * weight(claim);
    return claim.kind == Claim::Kind::NoTrigger ? std::min(share, usual) : share;
  }

  [[nodiscard]] Millis time_left() const {
    const auto spent = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_);
    return options_.time.value_or(kUnbounded) - spent.count();
  }

  // An invariant's claim goes on after a refutation, for the other objects that it may blame.
  void pursue(Claim& claim, bool open, bool glance) {
    while (weight(claim) > 0 && (open ? claim.wants_open() : claim.wants_closed())) {
      const Edition& edition = open ? open_.value() : closed_;
      if (glance && is_left_to_open(claim, edition)) return;
      Millis patience = patience_for(claim);
      const bool promising = is_promising(claim, edition);
      if (!promising) {
        patience /= open && claim.wants_closed() ? 2 : 1;
      } else if (!options_.time) {
        patience *= kPromisingTimes;
      }
      if (glance) patience = std::min(patience / 4, kLongestGlance);
      const bool answered = ask(claim, edition, std::max<Millis>(patience, 1));
      if (!answered && (glance || promising || !is_promising(claim, edition))) return;
    }
  }

  [[nodiscard]] bool is_promising(const Claim& claim, const Edition& edition) const {
    const auto found = guided_.find({&claim, &edition});
    return found != guided_.end() && found->second.promising();
  }

  // It would have the same work to do for the closed model as for the open one.
  [[nodiscard]] bool is_left_to_open(const Claim& claim, const Edition& edition) const {
    return &edition == &closed_ && open_ && is_promising(claim, *open_);
  }

  reach::Guided* guided_for(const Claim& claim, const Edition& edition, const reach::Question& question) {
    if (options_.most_listed == 0 || is_left_to_open(claim, edition)) return nullptr;
    reach::Guide guide{.most_states = options_.most_listed, .threads = options_.check.search.threads};
    const std::vector<core::Parameter>& present = closed_.model().parameters;
    for (const core::Unknown& unknown : edition.model().unknowns)
      guide.unknowns.push_back(std::ranges::find(present, unknown.name, &core::Parameter::name)->number);
    reach::Guide& shared = guides_.try_emplace(&edition, std::move(guide)).first->second;
    return &guided_.try_emplace({&claim, &edition}, question, shared, budget_).first->second;
  }

  // False if Z3 gives up.
  bool ask(Claim& claim, const Edition& edition, Millis patience) {
    std::set<std::string> withheld{claim.name};
    for (const Claim& invariant : claims_.invariants) {
      if (invariant.refuted) withheld.insert(invariant.name);
    }
    reach::Question question = edition.question(claim.purposes, withheld);
    question.claim = claim.name + (claim.kind == Claim::Kind::NoLimit ? " is never reached" : "");
    question.reduce = options_.check.reduce;
    question.certify = options_.certificate != nullptr;
    question.patience = patience;
    reach::Guided* guided = guided_for(claim, edition, question);
    reach::Answer answer = reach::decide(std::move(question), budget_, guided);
    if (answer.kind != reach::Answer::Kind::Unknown || !is_promising(claim, edition)) guided_.erase({&claim, &edition});
    if (answer.kind == reach::Answer::Kind::Unreachable) {
      claim.proof = std::move(answer);
      claim.general = &edition != &closed_;
      return true;
    }
    const bool reached = answer.kind == reach::Answer::Kind::Reachable;
    if (!reached && (!answer.obstacle || claim.kind == Claim::Kind::NoTrigger)) return false;
    std::optional<Telling> telling;
    try {
      telling.emplace(closed_, edition, family_, answer, budget_);
    } catch (const InputError&) {
      return false;  // Those values make the model too large to replay anything on.
    }
    const Purpose purpose = claim.purposes.at(answer.goal);
    if (reached) {
      refute(claim, purpose, *telling);
    } else {
      claim.obstacle = telling->obstacle(purpose);
    }
    return reached;
  }

  void refute(Claim& claim, const Purpose& purpose, Telling& telling) {
    std::optional<check::ModelError> error = telling.replay(purpose);
    if (telling.as_it_stands() && (result_.stats.exhaustive || claim.proof)) {
      throw InternalError(fmt::format("Z3 has a run against '{}', which {} had ruled out", claim.name,
                                      claim.proof ? "a proof" : "the search"));
    }
    result_.error = std::move(error);
    if (result_.error) return;
    if (claim.kind == Claim::Kind::Invariant) {
      telling.add_violation(purpose, result_.properties[claim.property]);
      options_.check.tell_if_violated(result_.properties[claim.property]);
    }
    if (claim.kind == Claim::Kind::NoLimit) result_.limits_reached.push_back(telling.limit(purpose));
    claim.refuted = true;
    std::erase_if(claim.purposes, [&](const Purpose& each) { return same_purpose(each, purpose); });
  }

  bool time_passes() {
    const bool general = claims_.no_error.general || std::ranges::any_of(claims_.invariants, &Claim::general);
    if (result_.stats.exhaustive && !general) return true;
    const Edition& edition = general ? open_.value() : closed_;
    try {
      Budget share(budget_, std::min(kLongestGlance, time_left() / 2));
      return reach::time_always_passes(edition.model(), edition.accepted(), share);
    } catch (const Stopped&) {
      budget_.check();
      return false;
    }
  }

  const core::Family& family_;
  const Options& options_;
  Budget& budget_;
  Clock::time_point start_ = Clock::now();
  Edition closed_;
  std::optional<Edition> open_;
  std::vector<std::string> stuck_;
  std::vector<Purpose> met_;  // By the explorer.
  bool look_ended_ = false;   // By itself.
  bool time_passes_ = false;
  Claims claims_;
  std::map<const Edition*, reach::Guide> guides_;
  std::map<std::pair<const Claim*, const Edition*>, reach::Guided> guided_;  // The proofs that are under way.
  check::Result result_;
};

}  // namespace

check::Result prove(const core::Model& model, const core::Family& family, const Options& options, Budget& budget) {
  return Prover(model, family, options, budget).run();
}

}  // namespace kr::prove
