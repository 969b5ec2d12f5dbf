// From what the search found, and did not find, to verdicts.
#include "check/check.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "check/certify.hpp"
#include "check/decision.hpp"
#include "check/explored.hpp"
#include "check/failure.hpp"
#include "check/growth.hpp"
#include "check/inquiry.hpp"
#include "check/pursuit.hpp"
#include "check/timing_parameters.hpp"
#include "core/reduce.hpp"

namespace kr::check {
namespace {

using Kind = Purpose::Kind;

class Check {
 public:
  Check(const core::Model& model, const Options& options, Budget& budget, const OnMet& on_met)
      : model_(model),
        options_(options),
        budget_(budget),
        on_met_(on_met),
        properties_(select_properties(model, options.properties)) {
    for (const core::Property* property : properties_) result_.properties.push_back({property->name, property->kind});
    result_.stats.threads = search::thread_count(options.search);
    result_.stats.backend = "interpreter";
    if (options.search.peers != nullptr) require_distributable();
  }

  Result run() {
    try {
      search();
      if (pursuit_->timelock()) result_.error = describe_timelock(model_, pursuit_->timelock().value());
      if (!result_.error) conclude_all();
    } catch (const Stopped& stopped) {
      result_.stopped = stopped.what();
    } catch (const std::bad_alloc&) {
      result_.stopped = "the system refused it more memory";
    }
    if (!result_.stopped.empty() && options_.search.peers != nullptr) options_.search.peers->leave(result_.stopped);
    if (!result_.stopped.empty() && options_.explains_growth && pursuit_ && pursuit_->has_space()) {
      pursuit_->space().release_table();
      result_.growth = growth_of(pursuit_->space(), options_, properties_.size());
      if (in_hand_ != nullptr) result_.growth->unfinished = in_hand_->name;
    }
    if (pursuit_) {
      result_.stats = pursuit_->stats();
      result_.stats.exhaustive = result_.stats.exhaustive && result_.stopped.empty();
      if (!backends_->warning().empty()) result_.warnings.push_back(backends_->warning());
      result_.assumptions = timing_parameters(problem_->model, std::vector<bool>(model_.actions.size(), true));
    }
    result_.assumptions.insert(result_.assumptions.end(), model_.assumptions.begin(), model_.assumptions.end());
    for (PropertyResult& property : result_.properties) {
      if (result_.stopped.empty() || property.verdict != Verdict::Inconclusive) continue;
      property.note = fmt::format("the check was cut short: {}", result_.stopped);
    }
    if (result_.error) result_.properties.clear();
    return std::move(result_);
  }

  // After a run that came to its end.
  Explored keep(const Result& result) {
    return {.problem = std::move(problem_),
            .backends = std::move(backends_),
            .space = pursuit_->take_space(),
            .tracked = refiner_->tracking().families,
            .stats = result.stats,
            .limits_reached = result.limits_reached,
            .time_was_stopped = time_was_stopped(*refiner_)};
  }

 private:
  // A loop can pass through every rank's states.
  void require_distributable() const {
    std::vector<std::string> temporal;
    for (const core::Property* property : properties_) {
      if (property->claim != core::Claim::Safety) temporal.push_back(property->name);
    }
    if (temporal.empty()) return;
    refuse("not-distributable", "--distributed takes only invariants and reachable states, and not " + join(temporal),
           {}, "choose with --property, and check the rest in one process");
  }

  void search() {
    core::Model searched = model_;
    agenda_ = make_agenda(searched, properties_, options_.coverage);
    std::vector<core::Goal> goals = std::move(agenda_.goals);
    if (!options_.reduce) core::narrow(searched, goals, budget_);
    left_out_ = options_.reduce ? core::reduce(searched, goals, budget_) : std::vector<bool>(model_.actions.size());
    const auto observed = goals.begin() + std::ssize(agenda_.purposes);
    problem_ = std::make_unique<search::Problem>(std::move(searched), std::vector(goals.begin(), observed));
    solver_ = std::make_unique<smt::Solver>(model_, budget_);
    if (!agenda_.inquiries.empty())
      inquiries_.emplace(model_, *problem_, *solver_, properties_, agenda_, std::span(observed, goals.end()), options_);
    backends_ = std::make_unique<search::Backends>(*problem_, options_.search.backend, budget_);
    refiner_.emplace(model_, *problem_, *solver_);
    pursuit_.emplace(*problem_, agenda_.purposes, *refiner_, *backends_, options_, budget_);
    pursuit_->run(
        inquiries_ || options_.coverage,
        [&](const Purpose& purpose, const core::Run& run) {
          record(purpose, run);
          if (on_met_) on_met_(purpose);
        },
        [&](search::Space& space) {
          if (!inquiries_) return;
          inquiries_->look_at_level(space, *refiner_);
          for (size_t index = 0; index < properties_.size() && space.states() > options_.first_glimpse; ++index)
            inquiries_->tell_of_rests(index, result_.properties[index]);
        });
  }

  void record(const Purpose& purpose, const core::Run& run) {
    switch (purpose.kind) {
      case Kind::StateError:
      case Kind::StepError:
        result_.error = describe_error(model_, properties_, purpose.kind, run);
        result_.error->decider = {run, 0, problem_->timed};
        return;
      case Kind::Limit: return record_limit(purpose.site, describe_limit(model_, purpose.site, run));
      case Kind::Trigger: triggered_.insert(purpose.property); return;
      case Kind::Firing: fired_.insert(purpose.family); return;
      default:
        record_decision(*solver_, model_, *properties_[purpose.property], {run, problem_->timed, purpose.blame},
                        result_.properties[purpose.property]);
        options_.tell_if_violated(result_.properties[purpose.property]);
    }
  }

  void record_limit(const Span& site, std::string text) {
    limit_sites_.push_back(site);
    if (std::ranges::count(result_.limits_reached, text) == 0) result_.limits_reached.push_back(std::move(text));
  }

  void conclude_all() {
    for (size_t index = 0; index < properties_.size(); ++index) {
      if (properties_[index]->claim == core::Claim::Safety) conclude(index);
    }
    if (pursuit_->exhaustive()) list_never_fired();
    if (!inquiries_) return;
    inquiries_->begin(pursuit_->space(), *backends_);
    for (size_t index = 0; index < properties_.size(); ++index) {
      if (properties_[index]->claim == core::Claim::Safety) continue;
      Refiner refiner(model_, *problem_, *solver_);
      PropertyResult& result = result_.properties[index];
      in_hand_ = properties_[index];
      inquiries_->settle(index, refiner, !result_.limits_reached.empty(), result);
      options_.tell_if_violated(result);
      if (result.verdict != Verdict::Holds) continue;
      if (time_was_stopped(refiner) || time_was_stopped(*refiner_)) {
        mark_time_stopped(result);
        continue;
      }
      result.rests_on = bounds_tracked_by({&refiner, &*refiner_});
      mark_if_vacuous(index);
    }
  }

  void list_never_fired() {
    std::map<std::string, const core::Action*> idle;
    for (const core::Action& action : model_.actions) idle.emplace(action.declared, &action);
    for (int index = 0; index < std::ssize(model_.actions); ++index) {
      const core::Action& action = model_.actions[index];
      if (options_.coverage ? fired_.contains(action.family) : left_out_[index] || pursuit_->space().has_fired(index))
        idle.erase(action.declared);
    }
    for (const auto& [name, action] : idle) {
      result_.never_fired.push_back(name);
      if (!action->in_library) result_.own_never_fired.push_back(name);
    }
  }

  // For a property of which the whole search found nothing.
  void conclude(size_t index) {
    const core::Property& property = *properties_[index];
    PropertyResult& result = result_.properties[index];
    if (!result.timelines.empty()) return;
    if (!pursuit_->exhaustive()) throw InternalError("the search ended with " + property.name + " undecided");
    result.rests_on = bounds_tracked_by({&*refiner_});
    if (property.kind == core::PropertyKind::Reachable) return mark_unreached(!result_.limits_reached.empty(), result);
    if (time_was_stopped(*refiner_)) return mark_time_stopped(result);
    certify_holds(*solver_, model_, property, pursuit_->space());
    result.verdict = Verdict::Holds;
    result.certified = true;
    mark_if_vacuous(index);
  }

  // A search that did not follow the clock of a cut step has gone on past its deadline.
  [[nodiscard]] bool time_was_stopped(const Refiner& refiner) const {
    return std::ranges::any_of(model_.actions, [&](const core::Action& action) {
      return refiner.tracking().families[action.family] &&
             std::ranges::any_of(limit_sites_, [&](const Span& site) { return stops_time_at(model_, action, site); });
    });
  }

  void mark_if_vacuous(size_t index) {
    const core::Property& property = *properties_[index];
    if ((!property.trigger && property.claim != core::Claim::Rate) || triggered_.contains(index)) return;
    mark_vacuous(property, result_.properties[index]);
  }

  [[nodiscard]] std::vector<std::string> bounds_tracked_by(std::initializer_list<const Refiner*> refiners) const {
    std::vector<bool> families(model_.actions.size());
    for (size_t i = 0; i < families.size(); ++i)
      families[i] = std::ranges::any_of(refiners, [&](const Refiner* each) { return each->tracking().families[i]; });
    return timing_bounds(problem_->model, families);
  }

  const core::Model& model_;
  const Options& options_;
  Budget& budget_;
  const OnMet& on_met_;
  std::vector<const core::Property*> properties_;
  Agenda agenda_;
  std::vector<bool> left_out_;
  std::unique_ptr<search::Problem> problem_;
  std::unique_ptr<smt::Solver> solver_;
  std::optional<Inquiries> inquiries_;
  std::unique_ptr<search::Backends> backends_;
  std::optional<Refiner> refiner_;
  std::optional<Pursuit> pursuit_;
  std::vector<Span> limit_sites_;
  std::set<int> fired_;
  std::set<size_t> triggered_;
  const core::Property* in_hand_ = nullptr;  // Once the search for states is over.
  Result result_;
};

}  // namespace

Result check(const core::Model& model, const Options& options, Budget& budget, const OnMet& on_met) {
  return Check(model, options, budget, on_met).run();
}

void mark_unreached(bool limited, PropertyResult& result) {
  result.verdict = limited ? Verdict::Inconclusive : Verdict::Violated;
  result.note = limited ? "no run within the scope limits gets there, but one beyond them might" : "no run gets there";
}

void mark_time_stopped(PropertyResult& result) {
  result.verdict = Verdict::Inconclusive;
  result.note = "a step that a scope limit cuts has a deadline, so nothing is known of the time after it";
}

Result check_and_keep(const core::Model& model, const Options& options, Budget& budget, std::optional<Explored>& kept) {
  const OnMet nobody;
  Options every_order = options;
  every_order.partial_order = false;
  Check check(model, every_order, budget, nobody);
  Result result = check.run();
  if (result.stopped.empty() && !result.error) kept.emplace(check.keep(result));
  return result;
}

}  // namespace kr::check
