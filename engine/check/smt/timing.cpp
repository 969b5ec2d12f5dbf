#include "check/smt/timing.hpp"

namespace kr::smt {
namespace {

bool satisfiable(z3::check_result result) {
  if (result == z3::unknown) throw z3::exception("no answer about a run's timestamps");
  return result == z3::sat;
}

}  // namespace

Timing::Timing(Encoding& encoding, const core::Model& model, const core::Run& run, Readings& readings,
               const std::vector<int>& clocked, size_t rounds)
    : encoding_(encoding), model_(model), run_(run), readings_(readings), order_(encoding.context) {
  const size_t stem = run.loop_start.value_or(run.actions.size());
  times_.push_back(encoding.context.int_val(0));
  for (size_t i = 0; i <= stem + rounds * (run.actions.size() - stem); ++i) {
    times_.push_back(encoding.context.int_const(("t" + std::to_string(i)).c_str()));
    order_.push_back(times_[i] <= times_[i + 1]);
  }
  if (run.stretch) {
    const auto [from, to, time] = *run.stretch;
    order_.push_back(encoding.between(times_[to] - times_[from], time));
    waits_ = time.lo > 0;
  }
  if (run.instant_loop) order_.push_back(times_[stem + 1] == times_[steps()]);
  read_ahead(clocked);
  for (const int action : clocked) add_clock(action);
}

size_t Timing::original(size_t place) const {
  const size_t stem = run_.loop_start.value_or(run_.actions.size());
  return place <= stem ? place : stem + (place - stem) % (run_.actions.size() - stem);
}

// All that add_clock asks for, in the order that Readings is quick at.
void Timing::read_ahead(const std::vector<int>& clocked) {
  for (size_t state = 0; state < run_.states.size(); ++state) {
    for (const int index : clocked) {
      const core::Action& action = model_.actions[index];
      if (readings_.at(state, action.guard) == 0) continue;
      readings_.at(state, action.within);
      if (state < run_.actions.size() && run_.actions[state] == index) readings_.at(state, action.after);
    }
  }
}

void Timing::add_clock(int index) {
  const core::Action& action = model_.actions[index];
  std::optional<size_t> since;
  Millis laxest = 0;  // Of its deadlines since then. Only a shorter one can be overdue as a state is entered.
  std::vector<size_t> pressed;
  for (size_t i = 0; i <= steps(); ++i) {
    const auto value_of = [&](core::Expr expr) { return readings_.at(original(i), expr); };
    if (value_of(action.guard) == 0) {
      since.reset();
      continue;
    }
    const Millis within = value_of(action.within);
    laxest = since ? std::max(laxest, within) : within;
    since = since.value_or(i);
    const z3::expr waited = times_[i + 1] - times_[*since];
    if (within < kUnbounded) {
      const z3::expr in_time = waited <= encoding_.context.int_val(within);
      require(action, within < laxest ? in_time || times_[i + 1] == times_[i] : in_time);
      pressed.push_back(i);
    }
    if (i == steps()) {
      for (const auto& [clock, time] : run_.final_clocks) {
        if (clock == index) require_wait(action, encoding_.between(waited, time));
      }
    } else if (run_.actions[original(i)] == index) {
      if (const Millis after = value_of(action.after); after > 0)
        require_wait(action, waited >= encoding_.context.int_val(after));
      since.reset();
    }
  }
  if (since && run_.loop_start && *since <= *run_.loop_start) std::ranges::copy(pressed, std::back_inserter(overdue_));
}

void Timing::require(const core::Action& action, const z3::expr& bound) {
  bounds_.try_emplace(action.family, encoding_.context).first->second.push_back(bound);
}

void Timing::require_wait(const core::Action& action, const z3::expr& bound) {
  require(action, bound);
  waits_ = true;
}

std::vector<int> Timing::families() const {
  std::vector<int> families;
  families.reserve(bounds_.size());
  for (const auto& [family, bounds] : bounds_) families.push_back(family);
  return families;
}

std::vector<int> Timing::conflict(const std::vector<int>& spare_first) {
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
    return satisfiable(solver.check(assumptions));
  };
  if (fits_without(-1)) return {};
  for (const int family : spare_first) {
    if (switches.contains(family) && !fits_without(family)) switches.erase(family);
  }
  std::vector<int> needed = families();
  std::erase_if(needed, [&](int family) { return !switches.contains(family); });
  return needed;
}

z3::expr Timing::all_bounds() {
  z3::expr all = z3::mk_and(order_);
  for (const auto& [family, bounds] : bounds_) all = all && z3::mk_and(bounds);
  return all;
}

z3::expr Timing::sum_of_times() const {
  z3::expr_vector all(encoding_.context);
  for (const z3::expr& time : times_) all.push_back(time);
  return z3::sum(all);
}

std::optional<z3::model> Timing::least(const z3::expr& bounds, const std::vector<z3::expr>& objectives) {
  z3::optimize optimizer(encoding_.context);
  z3::params parameters(encoding_.context);
  parameters.set("ctrl_c", false);
  optimizer.set(parameters);
  optimizer.add(bounds);
  for (const z3::expr& objective : objectives) optimizer.minimize(objective);
  return satisfiable(optimizer.check()) ? std::optional(optimizer.get_model()) : std::nullopt;
}

std::vector<Millis> Timing::times_in(const z3::model& solution) const {
  std::vector<Millis> times;
  for (size_t i = 1; i <= run_.actions.size(); ++i) times.push_back(solution.eval(times_[i], true).get_numeral_int64());
  return times;
}

std::vector<Millis> Timing::earliest() {
  const std::optional<z3::model> solution = least(all_bounds(), {sum_of_times()});
  if (!solution) throw InternalError("Z3 found timestamps and then lost them");
  return times_in(*solution);
}

std::optional<Timing::Periodic> Timing::periodic(size_t block) {
  const size_t length = block * (run_.actions.size() - run_.loop_start.value());
  const z3::expr period = encoding_.context.int_const("period");
  z3::expr_vector repeats(encoding_.context);
  repeats.push_back(period > 0);
  for (size_t i = steps() - length + 1; i <= steps(); ++i) repeats.push_back(times_[i] == times_[i - length] + period);
  for (const size_t state : overdue_) {
    if (state >= steps() - length) repeats.push_back(times_[state + 1] == times_[state]);
  }
  const std::optional<z3::model> solution = least(all_bounds() && z3::mk_and(repeats), {period, sum_of_times()});
  if (!solution) return {};
  return Periodic{times_in(*solution), solution->eval(period).get_numeral_int64() / static_cast<Millis>(block)};
}

}  // namespace kr::smt
