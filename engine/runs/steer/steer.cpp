#include "runs/steer/steer.hpp"

#include "runs/steer/pilot.hpp"
#include "runs/walk/narrate.hpp"

namespace kr::steer {
namespace {

Manner manner_of(std::uint32_t attempt, size_t starts) {
  static const std::vector<Manner> planned{{},
                                           {.caches_first = true, .literal = true},
                                           {.background_first = false},
                                           {.background_first = false, .caches_first = true, .literal = true}};
  const size_t round = attempt / starts;
  Manner manner = round < planned.size() ? planned[round] : Manner{.background_first = round % 3 != 0, .seed = attempt};
  manner.initial = attempt % starts;
  return manner;
}

std::vector<Finding> tell(walk::Walker& walker, const Guide& guide, const Pilot& pilot,
                          const std::vector<walk::Question>& questions) {
  std::vector<walk::Finding> findings = walk::judge(walker, questions, pilot.loop_start());
  if (findings.empty() || findings[0].claim != questions[0].claim) return {};
  std::vector<walk::Finding> distinct;
  for (walk::Finding& finding : findings) {
    const auto is_same = [&](const walk::Finding& other) {
      return other.claim == finding.claim && other.blamed == finding.blamed;
    };
    if (std::ranges::none_of(distinct, is_same)) distinct.push_back(std::move(finding));
  }
  const auto is_background = [&](Instance step, const std::vector<evaluate::Write>& writes) -> std::optional<bool> {
    if (!guide.has_focus() || pilot.was_cued(step)) return false;
    const Family& family = walker.stepper.families()[step.family];
    const std::optional<bool> by_values = guide.touches_focus(family, walker.stepper.binding(step));
    const std::optional<bool> touches = std::max(by_values, guide.touches_focus(writes));
    return touches ? std::optional(!*touches) : std::nullopt;
  };
  std::vector<trace::Timeline> timelines = walk::narrate(walker, distinct, is_background);
  std::vector<Finding> told;
  told.reserve(distinct.size());
  for (size_t i = 0; i < distinct.size(); ++i)
    told.push_back({distinct[i].claim->outline.name, std::move(timelines[i])});
  return told;
}

std::optional<int> fork_in(const trace::Timeline& run, const std::string& choice, const std::vector<Family>& families) {
  for (const trace::Step& step : run.steps) {
    const auto family = std::ranges::find_if(families, [&](const Family& each) {
      return each.name == step.action && each.actor == step.actor.substr(0, step.actor.find('['));
    });
    if (family != families.end() && family->role == Family::Role::Action &&
        (family->declared == choice || family->fairness == core::Fairness::None))
      return static_cast<int>(family - families.begin());
  }
  return {};
}

}  // namespace

Odds odds_of(evaluate::World& world, const std::string& property, const trace::Timeline& run, const std::string& choice,
             std::uint64_t most_work, Budget& budget) {
  constexpr std::uint32_t kRuns = 12;
  evaluate::Stepper& stepper = world.stepper();
  const walk::Question question{stepper.claim(property),
                                run.objects.empty() ? std::nullopt : std::optional(run.objects.front())};
  const std::optional<int> fork = fork_in(run, choice, stepper.families());
  Aim aim;
  if (fork) aim.held_back = {{stepper.families()[*fork].declared}};
  const Guide guide(stepper, aim);
  Odds odds;
  for (std::uint32_t seed = 1; seed <= kRuns && !odds.can_go_well && stepper.work() < most_work; ++seed) {
    walk::Walker walker(stepper);
    const std::optional<bool> fails = Pilot(walker, guide, question, {.seed = seed}, budget).coast(fork, most_work);
    odds.failed += fails == true ? 1 : 0;
    odds.can_go_well = fails == false;
  }
  return odds;
}

Findings steer(evaluate::World& world, const Aim& aim, const std::vector<std::string>& properties, Effort effort,
               Budget& budget) {
  constexpr std::uint32_t kMostAttempts = 64;
  constexpr std::uint32_t kAlwaysAttempted = 2;
  const std::uint64_t most_work = effort == Effort::Full ? 8'000'000 : 800'000;
  evaluate::Stepper& stepper = world.stepper();
  const auto claim_of = [&](const std::string& property) {
    evaluate::Claim* claim = stepper.claim(property);
    if (claim == nullptr) throw InternalError("there is no property '" + property + "' to steer for");
    return claim;
  };
  std::vector<walk::Question> questions{{claim_of(aim.property), aim.blamed}};
  for (const std::string& property : properties) questions.push_back({claim_of(property)});

  const Guide guide(stepper, aim);
  Findings findings;
  std::uint64_t work_before = stepper.work();
  for (std::uint32_t attempt = 0; attempt < kMostAttempts; ++attempt) {
    if (attempt == kAlwaysAttempted) work_before = stepper.work();
    if (attempt > kAlwaysAttempted && stepper.work() - work_before > most_work) break;
    try {
      walk::Walker walker(stepper);
      Pilot pilot(walker, guide, questions[0], manner_of(attempt, stepper.starts().size()), budget);
      if (pilot.fly()) findings.all = tell(walker, guide, pilot, questions);
      findings.met_a_limit = findings.met_a_limit || pilot.met_a_limit();
      if (!findings.all.empty()) break;
    } catch (const InputError& error) {
      // A run that meets an error in the model shows nothing of the property.
      if (error.diagnostic().code != evaluate::kModelError) throw;
    }
  }
  return findings;
}

std::vector<std::string> last_words(evaluate::World& world, const std::string& declared, Budget& budget) {
  evaluate::Stepper& stepper = world.stepper();
  const auto family = std::ranges::find(stepper.families(), declared, &Family::declared);
  if (family == stepper.families().end() || !family->possible) return {};
  walk::Walker walker(stepper);
  const Guide guide(stepper, {});
  Chooser chooser(walker, guide, {});
  for (const size_t most = steps_allowed(stepper, guide); walker.size() < most && walker.visits().size() == 1;) {
    budget.check();
    const std::optional<Instance> next = chooser.pick(Chooser::Part::Any, Chooser::Rank::HeldBack);
    if (!next) break;
    if (walker.take(*next) != walk::Walker::Outcome::Taken) chooser.rule_out(*next);
  }
  std::vector<Instance> instances;
  stepper.each_enabled(static_cast<int>(family - stepper.families().begin()), [&](Instance instance, Binding) {
    instances.push_back(instance);
    return true;
  });
  std::vector<std::string> words;
  for (const Instance instance : instances) {
    std::vector<evaluate::Said> said;
    if (stepper.take(instance, &said).kind == evaluate::Ending::Kind::Done) stepper.undo();
    for (evaluate::Said& sentence : said) words.push_back(std::move(sentence.text));
  }
  return words;
}

std::optional<trace::Timeline> steer(evaluate::World& world, const Aim& aim, Budget& budget) {
  std::vector<Finding> findings = steer(world, aim, {}, Effort::Full, budget).all;
  return findings.empty() ? std::nullopt : std::optional(std::move(findings[0].timeline));
}

}  // namespace kr::steer
