#include "runs/simulate/simulate.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "check/decision.hpp"
#include "check/failure.hpp"
#include "core/reduce.hpp"
#include "runs/replay/judge.hpp"
#include "runs/simulate/chance.hpp"
#include "runs/simulate/shrink.hpp"

namespace kr::simulate {
namespace {

using check::Purpose;
using check::Verdict;

// How often Z3 may rule out a loop for one property and object, before the runs stop looking for another.
constexpr int kMostRefusedLoops = 200;

// Something to look for in every walk, until it is found.
struct Quarry {
  Spotter spot;
  // False if what was spotted turns out not to be real.
  std::function<bool(Specimen)> pursue;
  bool decides = false;  // There is no call for more runs once all of these are found.
  bool found = false;
};

class Simulation {
 public:
  Simulation(const core::Model& model, const check::Options& options, const Sampling& sampling, Budget& budget)
      : model_(model),
        sampling_(sampling),
        budget_(budget),
        properties_(check::select_properties(model, options.properties)) {
    for (const core::Property* property : properties_) result_.properties.push_back({property->name, property->kind});
    result_.stats = {.backend = "interpreter", .threads = 1};
  }

  check::Result run(bool reduce) {
    try {
      prepare(reduce);
      while (runs_ < sampling_.runs && !result_.error && !decided()) look_at(next_walks());
    } catch (const Stopped& stopped) {
      result_.stopped = stopped.what();
    }
    for (size_t index = 0; index < properties_.size(); ++index) {
      if (result_.properties[index].verdict == Verdict::Inconclusive) result_.properties[index].note = excuse(index);
    }
    list_assumptions();
    if (result_.error) result_.properties.clear();
    return std::move(result_);
  }

 private:
  void prepare(bool reduce) {
    core::Model walked = model_;
    agenda_ = check::make_agenda(walked, properties_, false);
    if (reduce) core::reduce(walked, agenda_.goals, budget_);
    const auto observed = agenda_.goals.begin() + std::ssize(agenda_.purposes);
    problem_ = std::make_unique<search::Problem>(std::move(walked), std::vector(agenda_.goals.begin(), observed));
    lookout_ = std::make_unique<Lookout>(*problem_, properties_, agenda_, std::span(observed, agenda_.goals.end()));
    strider_ = std::make_unique<Strider>(*problem_, lookout_->kernel(), budget_);
    inspector_ = std::make_unique<replay::Inspector>(model_, *problem_, unhurried_);
    result_.stats.state_bits = problem_->layout.bits;
    result_.stats.clocks = static_cast<int>(problem_->timed.size());

    for (size_t goal = 0; goal < agenda_.purposes.size(); ++goal) {
      const Purpose& purpose = agenda_.purposes[goal];
      const Spotter spot = [this, goal](const Walk& walk) { return lookout_->goal(goal, walk); };
      const bool error = purpose.is_error();
      const bool decides = purpose.kind == Purpose::Kind::Violation || purpose.kind == Purpose::Kind::Witness;
      if (!error)
        quarries_.push_back(
            {spot, [=, this](Specimen found) { return record(purpose, spot, std::move(found)); }, decides});
    }
    std::map<std::pair<size_t, int>, std::vector<size_t>> by_offender;
    for (size_t index = 0; index < agenda_.inquiries.size(); ++index)
      by_offender[{agenda_.inquiries[index].property, agenda_.inquiries[index].instance->blame}].push_back(index);
    for (const auto& [offender, inquiries] : by_offender) add_temporal(offender.first, offender.second, inquiries);
  }

  void add_temporal(size_t property, int blame, const std::vector<size_t>& inquiries) {
    const Spotter spot = [=, this](const Walk& walk) {
      std::optional<Sighting> best;
      for (const size_t inquiry : inquiries) {
        const std::optional<Sighting> next = lookout_->violation(inquiry, walk);
        if (next && (!best || next->length() < best->length())) best = next;
      }
      return best;
    };
    const auto pursue = [=, this, refused = 0](Specimen found) mutable {
      return record_temporal(property, blame, spot, std::move(found)) || ++refused == kMostRefusedLoops;
    };
    quarries_.push_back({spot, pursue, true});
  }

  [[nodiscard]] bool decided() const {
    return std::ranges::all_of(quarries_, [](const Quarry& quarry) { return quarry.found || !quarry.decides; });
  }

  std::vector<Walk> next_walks() {
    std::vector<Guide> guides;
    while (guides.size() < core::kBatch && runs_ + guides.size() < sampling_.runs)
      guides.push_back(by_chance(model_, sampling_.seed, runs_ + guides.size()));
    std::vector<Walk> walks = strider_->walk(guides, sampling_.steps);
    runs_ += walks.size();
    check::Stats& stats = result_.stats;
    for (const Walk& walk : walks) {
      stats.states += walk.moments.size();
      stats.transitions += walk.actions.size();
      stats.depth = std::max(stats.depth, static_cast<int>(walk.actions.size()));
    }
    budget_.announce(fmt::format("{} made", counted(runs_, "random run")));
    return walks;
  }

  void look_at(const std::vector<Walk>& walks) {
    if (std::ranges::any_of(walks, [&](const Walk& walk) { return goes_wrong(walk); })) return;
    for (Quarry& quarry : quarries_) {
      if (quarry.found) continue;
      std::multimap<size_t, std::pair<const Walk*, Sighting>> by_length;
      for (const Walk& walk : walks) {
        if (const auto sighting = quarry.spot(walk)) by_length.emplace(sighting->length(), std::pair(&walk, *sighting));
      }
      for (const auto& [length, seen] : by_length) {
        quarry.found = quarry.pursue({*seen.first, seen.second});
        if (result_.error) return;
        if (quarry.found) break;
        budget_.check();
      }
    }
  }

  core::Run timed(const core::Run& run) {
    std::optional<core::Run> real = check::realize(inspector_->solver, model_, run, problem_->timed);
    if (!real) throw InternalError("Z3 finds no timestamps for a random run");
    return std::move(*real);
  }

  // What comes after an error means nothing, so it is the first in a walk that counts.
  std::optional<Sighting> first_error(const Walk& walk) {
    const std::optional<Sighting> in_state = lookout_->goal(0, walk);
    const std::optional<Sighting> in_step = lookout_->goal(1, walk);
    if (in_state && (!in_step || in_state->steps <= in_step->steps)) return in_state;
    return in_step ? in_step : lookout_->timelock(walk);
  }

  bool goes_wrong(const Walk& walk) {
    const std::optional<Sighting> sighting = first_error(walk);
    if (!sighting) return false;
    const Spotter spot = [this](const Walk& each) { return first_error(each); };
    const Specimen least = shrink(*problem_, *strider_, spot, {walk, *sighting}).back();
    core::Run run = least.run();
    if (least.sighting.then || lookout_->goal(0, least.walk)) {
      const Purpose::Kind kind = least.sighting.then ? Purpose::Kind::StepError : Purpose::Kind::StateError;
      result_.error = check::describe_error(model_, properties_, kind, timed(run));
    } else {
      run.final_clocks = least.walk.stuck;
      result_.error = check::describe_timelock(model_, timed(run));
    }
    result_.error->timeline.shortest = false;
    return true;
  }

  bool record(const Purpose& purpose, const Spotter& spot, Specimen found) {
    if (purpose.kind == Purpose::Kind::Trigger) return triggered_.insert(purpose.property).second;
    if (purpose.kind == Purpose::Kind::Limit) {
      core::Run run = found.run();
      core::replay(model_, run);
      const std::string text = check::describe_limit(model_, purpose.site, run);
      if (std::ranges::count(result_.limits_reached, text) == 0) result_.limits_reached.push_back(text);
      return true;
    }
    const Specimen least = shrink(*problem_, *strider_, spot, std::move(found)).back();
    if (goes_wrong(least.walk)) return true;
    check::record_decision(inspector_->solver, model_, *properties_[purpose.property],
                           {timed(least.run()), problem_->timed, purpose.blame, false},
                           result_.properties[purpose.property]);
    return true;
  }

  // Going round a loop once in time does not show that it can be done for ever. That is for Z3.
  bool record_temporal(size_t index, int blame, const Spotter& spot, Specimen found) {
    const core::Property& property = *properties_[index];
    replay::Judge judge(*inspector_, property, blame, true);
    const auto examine = [&](const Specimen& specimen) {
      core::Run run = specimen.run();
      core::replay(model_, run);
      return judge.examine(run);
    };
    if (found.sighting.loop_start && !examine(found).shows) return false;
    std::vector<Specimen> line = shrink(*problem_, *strider_, spot, std::move(found));
    for (; !line.empty(); line.pop_back()) {
      if (goes_wrong(line.back().walk)) return true;
      const replay::Finding finding = examine(line.back());
      if (!finding.shows) continue;
      check::PropertyResult& result = result_.properties[index];
      result.verdict = Verdict::Violated;
      result.certified = true;
      result.timelines.push_back(judge.certify(finding));
      if (finding.amount == kUnbounded) result.worst_case = kUnbounded;
      result.allowed = property.claim == core::Claim::Rate ? finding.instance->most : finding.instance->time;
      result.window = property.claim == core::Claim::Rate ? finding.instance->time : 0;
      return true;
    }
    throw InternalError("a random run against " + property.name + " does not violate it");
  }

  [[nodiscard]] std::string excuse(size_t index) const {
    const core::Property& property = *properties_[index];
    if (property.kind == core::PropertyKind::Reachable) return "no random run got there";
    if (property.trigger && !triggered_.contains(index))
      return "no random run met its trigger" + (property.advice.empty() ? "" : ": " + property.advice);
    if (property.kind != core::PropertyKind::Liveness || property.claim == core::Claim::Deadline)
      return "no random run violated it";
    return "no random run violated it, which takes one that comes to rest or happens on a fair loop";
  }

  void list_assumptions() {
    std::set<int> used;
    for (const core::Action& action : problem_ ? problem_->model.actions : model_.actions) {
      if (action.guard != core::kFalse) used.insert(action.timing_parameters.begin(), action.timing_parameters.end());
    }
    for (const int index : used)
      result_.assumptions.push_back(model_.parameters[index].name + "=" + model_.parameters[index].value);
    std::ranges::copy(model_.assumptions, std::back_inserter(result_.assumptions));
  }

  const core::Model& model_;
  const Sampling& sampling_;
  Budget& budget_;
  Budget unhurried_;  // For Z3, so that a timeout does not cost what has been found.
  std::vector<const core::Property*> properties_;
  check::Agenda agenda_;
  std::unique_ptr<search::Problem> problem_;
  std::unique_ptr<Lookout> lookout_;
  std::unique_ptr<Strider> strider_;
  std::unique_ptr<replay::Inspector> inspector_;
  std::vector<Quarry> quarries_;
  std::set<size_t> triggered_;
  std::uint64_t runs_ = 0;
  check::Result result_;
};

}  // namespace

check::Result simulate(const core::Model& model, const check::Options& options, const Sampling& sampling,
                       Budget& budget) {
  return Simulation(model, options, sampling, budget).run(options.reduce);
}

}  // namespace kr::simulate
