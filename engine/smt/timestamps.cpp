// A run's steps are fixed, so its clocks come down to bounds on the differences between their times.
#include "smt/timestamps.hpp"

#include <map>

namespace kr::smt {
namespace {

class Timing {
 public:
  // State i lasts from times_[i] to times_[i + 1], when step i is taken or, for the last state, the run ends.
  Timing(Encoding& encoding, const core::Model& model, const core::Run& run)
      : encoding_(encoding), model_(model), run_(run), order_(encoding.context) {
    times_.push_back(encoding.context.int_val(0));
    for (size_t i = 0; i < run.states.size(); ++i) {
      times_.push_back(encoding.context.int_const(("t" + std::to_string(i)).c_str()));
      order_.push_back(times_[i] <= times_[i + 1]);
      valuations_.push_back(encoding.valuation(run.states[i], {}));
    }
  }

  void add_clock(int index) {
    const core::Action& action = model_.actions[index];
    std::optional<size_t> since;
    for (size_t i = 0; i < run_.states.size(); ++i) {
      const auto value_of = [&](core::Expr expr) { return encoding_.value(valuations_[i], expr); };
      if (value_of(action.guard) == 0) {
        since.reset();
        continue;
      }
      since = since.value_or(i);
      const z3::expr waited = times_[i + 1] - times_[*since];
      if (const Millis within = value_of(action.within); within < kUnbounded) {
        const z3::expr in_time = waited <= encoding_.context.int_val(within);
        require(action, model_.pool.is_constant(action.within) ? in_time : in_time || times_[i + 1] == times_[i]);
      }
      if (i == run_.actions.size()) {
        for (const auto& [clock, time] : run_.final_clocks) {
          if (clock == index) require_wait(action, encoding_.between(waited, time));
        }
      } else if (run_.actions[i] == index) {
        if (const Millis after = value_of(action.after); after > 0)
          require_wait(action, waited >= encoding_.context.int_val(after));
        since.reset();
      }
    }
  }

  // Deadlines alone can all be met by doing everything at once.
  [[nodiscard]] bool instantaneous() const { return !waits_; }

  std::vector<int> conflict(const std::vector<int>& spare_first) {
    z3::solver solver = encoding_.solver();
    solver.add(z3::mk_and(order_));
    std::map<int, z3::expr> switches;
    for (const auto& [family, bounds] : bounds_) {
      const z3::expr on = encoding_.context.bool_const(("clock" + std::to_string(family)).c_str());
      solver.add(z3::implies(on, z3::mk_and(bounds)));
      switches.emplace(family, on);
    }
    const auto fits_without = [&](int spared) {
      z3::expr_vector assumptions(encoding_.context);
      for (const auto& [family, on] : switches) {
        if (family != spared) assumptions.push_back(on);
      }
      return decided(solver.check(assumptions)) == z3::sat;
    };
    if (fits_without(-1)) return {};
    for (const int family : spare_first) {
      if (switches.contains(family) && !fits_without(family)) switches.erase(family);
    }
    std::vector<int> families;
    families.reserve(switches.size());
    for (const auto& [family, on] : switches) families.push_back(family);
    return families;
  }

  std::vector<Millis> earliest() {
    z3::optimize optimizer(encoding_.context);
    z3::params parameters(encoding_.context);
    parameters.set("ctrl_c", false);
    optimizer.set(parameters);
    optimizer.add(z3::mk_and(order_));
    for (const auto& [family, bounds] : bounds_) optimizer.add(z3::mk_and(bounds));
    z3::expr_vector all(encoding_.context);
    for (const z3::expr& time : times_) all.push_back(time);
    optimizer.minimize(z3::sum(all));
    if (decided(optimizer.check()) != z3::sat) throw InternalError("Z3 found timestamps and then lost them");
    const z3::model solution = optimizer.get_model();
    std::vector<Millis> times;
    for (size_t i = 1; i < run_.states.size(); ++i) times.push_back(solution.eval(times_[i], true).get_numeral_int64());
    return times;
  }

 private:
  static z3::check_result decided(z3::check_result result) {
    if (result == z3::unknown) throw z3::exception("no answer about a run's timestamps");
    return result;
  }

  void require(const core::Action& action, const z3::expr& bound) {
    bounds_.try_emplace(action.family, encoding_.context).first->second.push_back(bound);
  }

  void require_wait(const core::Action& action, const z3::expr& bound) {
    require(action, bound);
    waits_ = true;
  }

  Encoding& encoding_;
  const core::Model& model_;
  const core::Run& run_;
  std::vector<z3::expr> times_;
  std::vector<z3::model> valuations_;
  z3::expr_vector order_;
  std::map<int, z3::expr_vector> bounds_;
  bool waits_ = false;
};

}  // namespace

Schedule fit_timestamps(Encoding& encoding, const core::Model& model, const core::Run& run,
                        const std::vector<int>& clocked, const std::vector<int>& spare_first) {
  Schedule at_once{std::vector<Millis>(run.actions.size()), {}};
  if (clocked.empty()) return at_once;
  Timing timing(encoding, model, run);
  for (const int action : clocked) timing.add_clock(action);
  if (timing.instantaneous()) return at_once;
  std::vector<int> conflict = timing.conflict(spare_first);
  return conflict.empty() ? Schedule{timing.earliest(), {}} : Schedule{{}, std::move(conflict)};
}

}  // namespace kr::smt
