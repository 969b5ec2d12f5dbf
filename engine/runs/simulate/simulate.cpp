#include "runs/simulate/simulate.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "check/agenda.hpp"
#include "runs/replay/certifier.hpp"
#include "runs/simulate/chance.hpp"
#include "runs/simulate/shrink.hpp"
#include "runs/walk/narrate.hpp"

namespace kr::simulate {
namespace {

using check::Verdict;

constexpr std::uint64_t kRunsAtOnce = 64;  // Of these, the one that shows something soonest is shrunk.
constexpr size_t kMostOffenders = 8;       // For each property.

// A property, to be looked for in every run.
struct Quarry {
  core::Property property;
  walk::Question question;
  std::vector<std::optional<Origin>> offenders{};
  std::vector<std::pair<std::optional<Origin>, Specimen>> sighted{};  // And not yet recorded.
  bool lacks_trigger = true;
};

class Simulation {
 public:
  Simulation(replay::Arena& arena, const check::Options& options, const Sampling& sampling, Budget& budget)
      : arena_(arena), options_(options), sampling_(sampling), budget_(budget) {
    for (const core::Property* property : check::select_properties(arena.outline(), options.properties))
      result_.properties.push_back({property->name, property->kind});
    result_.stats = {.backend = "interpreter", .threads = 1};
  }

  check::Result run() {
    try {
      prepare(options_.reduce);
      while (runs_ < sampling_.runs && !result_.error && !is_decided()) make_runs();
    } catch (const Stopped& stopped) {
      result_.stopped = stopped.what();
    }
    for (size_t index = 0; index < quarries_.size(); ++index) {
      if (result_.properties[index].verdict == Verdict::Inconclusive)
        result_.properties[index].note = excuse(quarries_[index]);
    }
    result_.assumptions = arena_.assumptions([&](size_t action) {
      return !certifier_ || certifier_->problem().model.actions[action].guard != core::kFalse;
    });
    if (result_.error) result_.properties.clear();
    return std::move(result_);
  }

 private:
  void prepare(bool reduce) {
    replay::Certifier::Concern concern{.has_errors = true, .reduces = reduce};
    for (const check::PropertyResult& property : result_.properties) {
      concern.properties.push_back(property.name);
      const walk::Question question = arena_.question(property.name);
      quarries_.push_back({question.claim->outline, question});
    }
    if (arena_.compiled() != nullptr) {
      certifier_.emplace(*arena_.compiled(), arena_.stepper(), concern, unhurried_);
      result_.stats.state_bits = certifier_->problem().layout.bits;
      result_.stats.clocks = static_cast<int>(certifier_->problem().timed.size());
    }
    walker_ = std::make_unique<walk::Walker>(arena_.stepper(), certifier_ ? certifier_->scope(false) : walk::Scope{});
  }

  [[nodiscard]] bool is_decided() const {
    return std::ranges::none_of(quarries_, [](const Quarry& quarry) { return quarry.offenders.empty(); });
  }

  [[nodiscard]] std::vector<walk::Question> open_questions() const {
    std::vector<walk::Question> questions;
    for (const Quarry& quarry : quarries_) {
      if (quarry.offenders.size() >= kMostOffenders) continue;
      questions.emplace_back(quarry.question).cares_for = [&quarry](const std::optional<Origin>& blamed) {
        return std::ranges::count(quarry.offenders, blamed) == 0 &&
               (!quarry.question.cares_for || quarry.question.cares_for(blamed));
      };
    }
    return questions;
  }

  [[nodiscard]] Specimen specimen(size_t steps, std::optional<Instance> then = {}) const {
    Specimen taken{walker_->initial(), walker_->steps()};
    taken.steps.resize(steps);
    if (then) taken.steps.push_back(*then);
    return taken;
  }

  // Each run meets other pairs of members, of which a large model has millions, and a world remembers them all.
  void bound_memory() {
    constexpr size_t kSpare = 500'000;
    const size_t remembered = arena_.stepper().remembered();
    if (runs_ == 1) most_remembered_ = 2 * remembered + kSpare;
    if (certifier_ || remembered <= most_remembered_) return;
    walker_.reset();
    arena_.renew();
    for (Quarry& quarry : quarries_) quarry.question = arena_.question(quarry.property.name);
    walker_ = std::make_unique<walk::Walker>(arena_.stepper());
  }

  void make_runs() {
    const auto note_triggers = [&] {
      for (Quarry& quarry : quarries_)
        quarry.lacks_trigger = quarry.lacks_trigger && quarry.question.claim->is_triggered() == false;
    };
    for (const std::uint64_t last = std::min(runs_ + kRunsAtOnce, sampling_.runs); runs_ < last; ++runs_) {
      bound_memory();
      const std::vector<walk::Question> questions = open_questions();
      const Outing outing = go_out(*walker_, by_chance(*walker_, sampling_.seed, runs_, sampling_.steps), questions,
                                   budget_, note_triggers);
      check::Stats& stats = result_.stats;
      stats.states += walker_->size() + 1;
      stats.transitions += walker_->size();
      stats.depth = std::max(stats.depth, static_cast<int>(walker_->size()));
      budget_.announce(fmt::format("{} made", counted(runs_ + 1, "random run")));
      if (outing.error) return record_error(outing, questions);
      for (const std::string& limit : outing.limits) {
        if (std::ranges::count(result_.limits_reached, limit) == 0) result_.limits_reached.push_back(limit);
      }
      for (const walk::Finding& finding : outing.findings) sight(finding);
    }
    for (size_t index = 0; index < quarries_.size(); ++index) {
      for (auto& [blamed, found] : std::exchange(quarries_[index].sighted, {})) {
        if (!result_.error && quarries_[index].offenders.size() < kMostOffenders)
          record(index, blamed, std::move(found));
      }
    }
  }

  // The first is told at once, so that to run out of time does not cost what has been found.
  void sight(const walk::Finding& finding) {
    const auto quarry =
        std::ranges::find(quarries_, finding.claim, [](const Quarry& each) { return each.question.claim; });
    if (quarry->offenders.empty() && quarry->sighted.empty()) {
      check::PropertyResult& result = result_.properties[quarry - quarries_.begin()];
      tell(finding, result);
      result.basis = check::Basis::Run;
      options_.tell_if_violated(result);
    }
    const auto known = std::ranges::find(quarry->sighted, finding.blamed, [](const auto& each) { return each.first; });
    if (known == quarry->sighted.end()) {
      quarry->sighted.emplace_back(finding.blamed, specimen(finding.steps));
    } else if (finding.steps < known->second.steps.size()) {
      known->second = specimen(finding.steps);
    }
  }

  static void conclude(const walk::Finding& finding, check::PropertyResult& result) {
    result.verdict = result.kind == core::PropertyKind::Reachable ? Verdict::Holds : Verdict::Violated;
    const evaluate::Claim::Bounds bounds = finding.claim->bounds(finding.choice);
    if (finding.worst_case == kUnbounded) result.worst_case = kUnbounded;
    result.allowed = result.kind == core::PropertyKind::Rate ? bounds.most : bounds.time;
    result.window = result.kind == core::PropertyKind::Rate ? bounds.time : 0;
  }

  void tell(const walk::Finding& finding, check::PropertyResult& result) {
    const auto never = [](Instance, const std::vector<evaluate::Write>&) { return false; };
    result.timelines.push_back(walk::narrate(*walker_, {finding}, never).front());
    conclude(finding, result);
  }

  void record(size_t index, const std::optional<Origin>& blamed, Specimen found) {
    Quarry& quarry = quarries_[index];
    walk::Question question{quarry.question.claim};
    question.cares_for = [&](const std::optional<Origin>& each) { return each == blamed; };
    const auto findings_of = [&](const Specimen& tried) {
      return go_out(*walker_, tried.guide(), {question}, budget_).findings;
    };
    const Specimen least = shrink(arena_.stepper(), std::move(found), [&](const Specimen& tried) {
      const std::vector<walk::Finding> findings = findings_of(tried);
      return findings.empty() ? std::nullopt : std::optional(specimen(findings[0].steps));
    });
    const std::vector<walk::Finding> findings = findings_of(least);
    if (findings.empty()) return;
    check::PropertyResult result = result_.properties[index];
    if (quarry.offenders.empty()) result.timelines.clear();
    if (certifier_) {
      result_.error = certifier_->error_in(*walker_, findings[0].steps);
      if (result_.error) return;
      certifier_->record(*walker_, findings[0], result);
      conclude(findings[0], result);
      result.certified = true;
      result.basis = check::Basis::Exact;
    } else {
      tell(findings[0], result);
    }
    std::ranges::stable_sort(result.timelines, {}, [](const trace::Timeline& each) { return each.steps.size(); });
    result_.properties[index] = std::move(result);
    quarry.offenders.push_back(blamed);
  }

  void record_error(const Outing& outing, const std::vector<walk::Question>& questions) {
    result_.error = outing.error;
    shrink(arena_.stepper(), specimen(walker_->size(), outing.failed),
           [&](const Specimen& tried) -> std::optional<Specimen> {
             const Outing again = go_out(*walker_, tried.guide(), questions, budget_);
             if (!again.error) return {};
             result_.error = again.error;
             return specimen(walker_->size(), again.failed);
           });
  }

  static std::string excuse(const Quarry& quarry) {
    const core::Property& property = quarry.property;
    if (property.kind == core::PropertyKind::Reachable) return "no random run got there";
    if (quarry.lacks_trigger)
      return "no random run met its trigger" + (property.advice.empty() ? "" : ": " + property.advice);
    if (property.kind != core::PropertyKind::Liveness || property.claim == core::Claim::Deadline)
      return "no random run violated it";
    return "no random run violated it, which takes one that comes to rest or happens on a fair loop";
  }

  replay::Arena& arena_;
  const check::Options& options_;
  const Sampling& sampling_;
  Budget& budget_;
  Budget unhurried_;  // For Z3, so that a timeout does not cost what has been found.
  std::optional<replay::Certifier> certifier_;
  std::unique_ptr<walk::Walker> walker_;
  std::vector<Quarry> quarries_;  // In step with the result's properties.
  std::uint64_t runs_ = 0;
  size_t most_remembered_ = SIZE_MAX;
  check::Result result_;
};

}  // namespace

check::Result simulate(replay::Arena& arena, const check::Options& options, const Sampling& sampling, Budget& budget) {
  return Simulation(arena, options, sampling, budget).run();
}

}  // namespace kr::simulate
