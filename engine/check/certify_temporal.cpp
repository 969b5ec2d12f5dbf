#include "check/certify_temporal.hpp"

namespace kr::check {
namespace {

class Examiner {
 public:
  Examiner(smt::Solver& solver, const core::Model& model, const search::Problem& problem,
           const core::Property& property, const core::Property::Case& instance, const core::Run& run)
      : solver_(solver),
        model_(model),
        problem_(problem),
        property_(property),
        instance_(instance),
        run_(run),
        loop_start_(run.loop_start.value_or(run.actions.size())) {
    require(solver.follows(run), "it is not a run of the model");
    require(problem.layout.pack(run.states[loop_start_]) == problem.layout.pack(run.last()), "its loop does not close");
  }

  Evidence rate(core::Int worst_case) {
    const std::vector<bool> across = solver_.true_across(instance_.condition, run_);
    Evidence evidence;
    for (size_t i = run_.loop_start ? loop_start_ : run_.stretch.value().from - 1; i < run_.actions.size(); ++i) {
      if (across[i] && (!instance_.actions || std::ranges::binary_search(*instance_.actions, run_.actions[i])))
        evidence.counted.push_back(i);
      if (run_.loop_start) require(values(model_.actions[run_.actions[i]].after)[i] == 0, "its loop takes time");
    }
    require(!evidence.counted.empty(), "it counts no step");
    if (run_.loop_start) return evidence;
    require(std::ssize(evidence.counted) * instance_.weight == worst_case, "it counts another number of steps");
    require(run_.times.back() - run_.times[evidence.counted[0]] <= instance_.time, "they do not fit the window");
    return evidence;
  }

  Evidence liveness() {
    if (run_.loop_start) require_endless();
    require(!in_loop(values(instance_.assuming), 0), "what it assumes is false in its loop");
    if (property_.claim == core::Claim::EventuallyAlways) {
      const std::vector<bool> across = solver_.true_across(instance_.condition, run_);
      require(property_.of_steps ? in_loop({across.begin(), across.end()}, 0) : in_loop(values(instance_.condition), 0),
              "the condition stays true");
      return {};
    }
    const std::vector<core::Int> awaited = values(instance_.condition);
    const std::vector<core::Int> premise = values(instance_.premise);
    size_t from = awaited.size();
    while (from > 0 && awaited[from - 1] == 0) --from;
    require(from <= (property_.claim == core::Claim::Eventually ? 0 : loop_start_), "what is awaited comes");
    while (from < premise.size() && premise[from] == 0) ++from;
    require(from < premise.size() && (!run_.stretch || from == run_.stretch->from), "the wait does not begin there");
    return {.waiting_from = from};
  }

 private:
  void require(bool truth, const char* otherwise) const {
    if (!truth) throw InternalError("the run that the search found for " + property_.name + " is wrong: " + otherwise);
  }

  std::vector<core::Int> values(core::Expr expr) { return solver_.values({expr}, run_)[0]; }

  [[nodiscard]] bool in_loop(const std::vector<core::Int>& values, core::Int value) const {
    return std::find(values.begin() + static_cast<std::ptrdiff_t>(loop_start_), values.end(), value) != values.end();
  }

  // The loop is fair, and has a state in which time can pass, round after round.
  void require_endless() {
    const auto start = static_cast<std::ptrdiff_t>(loop_start_);
    const core::Run loop{.actions = {run_.actions.begin() + start, run_.actions.end()},
                         .states = {run_.states.begin() + start, run_.states.end()}};
    std::vector<int> kept;
    std::vector<core::Expr> asked;
    for (int index = 0; index < std::ssize(model_.actions); ++index) {
      if (problem_.model.actions[index].guard == core::kFalse) continue;
      kept.push_back(index);
      asked.insert(asked.end(), {model_.actions[index].guard, model_.actions[index].within});
    }
    const std::vector<std::vector<core::Int>> answers = solver_.values(asked, loop);
    std::vector<bool> time_passes(loop.states.size(), true);
    for (size_t i = 0; i < kept.size(); ++i) {
      const std::vector<core::Int>& enabled = answers[2 * i];
      const std::vector<core::Int>& within = answers[2 * i + 1];
      const bool taken = std::ranges::count(loop.actions, kept[i]) > 0;
      const bool released = taken || std::ranges::count(enabled, 0) > 0;
      const core::Fairness fairness =
          property_.claim == core::Claim::Deadline ? core::Fairness::None : model_.actions[kept[i]].fairness;
      require(fairness != core::Fairness::Weak || released, "its loop is not weakly fair");
      require(fairness != core::Fairness::Strong || taken || std::ranges::count(enabled, 1) == 0,
              "its loop is not strongly fair");
      for (size_t state = 0; state < enabled.size(); ++state) {
        if (enabled[state] != 0 && (within[state] <= 0 || (within[state] < kUnbounded && !released)))
          time_passes[state] = false;
      }
    }
    require(std::ranges::count(time_passes, true) > 0, "time cannot pass in its loop");
  }

  smt::Solver& solver_;
  const core::Model& model_;
  const search::Problem& problem_;
  const core::Property& property_;
  const core::Property::Case& instance_;
  const core::Run& run_;
  size_t loop_start_;
};

}  // namespace

Evidence certify_temporal(smt::Solver& solver, const core::Model& model, const search::Problem& problem,
                          const core::Property& property, const core::Property::Case& instance, const core::Run& run,
                          std::optional<core::Int> worst_case) {
  Examiner examiner(solver, model, problem, property, instance, run);
  return property.claim == core::Claim::Rate ? examiner.rate(worst_case.value()) : examiner.liveness();
}

}  // namespace kr::check
