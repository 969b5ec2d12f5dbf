// A run's steps are fixed, so its clocks come down to bounds on the differences between their times.
#pragma once

#include <map>

#include "check/smt/readings.hpp"

namespace kr::smt {

class Timing {
 public:
  // With the run's loop, if it has one, gone round `rounds` times.
  Timing(Encoding& encoding, const core::Model& model, const core::Run& run, Readings& readings,
         const std::vector<int>& clocked, size_t rounds);

  // Deadlines alone can all be met by doing everything at once.
  [[nodiscard]] bool instantaneous() const { return !waits_; }

  // The families that have any bounds at all.
  [[nodiscard]] std::vector<int> families() const;
  // See Solver::schedule. Empty if there are timestamps.
  std::vector<int> conflict(const std::vector<int>& spare_first);

  // The time of each of the run's steps.
  std::vector<Millis> earliest();

  // The same, if the last `block` rounds can be those before them over again, some time later. Then they can go on so
  // for ever, as no bound in them looks back further than a round.
  struct Periodic {
    std::vector<Millis> times;
    Millis round_time;
  };
  std::optional<Periodic> periodic(size_t block);

 private:
  [[nodiscard]] size_t steps() const { return times_.size() - 2; }
  // Which of the run's states, or steps, comes at this place once the loop is unrolled.
  [[nodiscard]] size_t original(size_t place) const;
  void read_ahead(const std::vector<int>& clocked);
  void add_clock(int index);
  void require(const core::Action& action, const z3::expr& bound);
  void require_wait(const core::Action& action, const z3::expr& bound);
  z3::expr all_bounds();
  std::optional<z3::model> least(const z3::expr& bounds, const std::vector<z3::expr>& objectives);
  [[nodiscard]] z3::expr sum_of_times() const;
  [[nodiscard]] std::vector<Millis> times_in(const z3::model& solution) const;

  Encoding& encoding_;
  const core::Model& model_;
  const core::Run& run_;
  Readings& readings_;
  // State i lasts from times_[i] to times_[i + 1], when step i is taken or, for the last state, the run ends.
  std::vector<z3::expr> times_;
  z3::expr_vector order_;
  std::map<int, z3::expr_vector> bounds_;
  std::vector<size_t> overdue_;  // States in which a deadline runs that the loop never meets or calls off.
  bool waits_ = false;
};

}  // namespace kr::smt
