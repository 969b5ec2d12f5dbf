// A run that was found at one point, taken again through the open model. It gathers what the unknowns and the times of
// the steps must satisfy for it to go the same way. That is linear, so the times can be eliminated.
#pragma once

#include "proof/solve/run_region.hpp"
#include "proof/solve/tracer.hpp"

namespace kr::solve {

class OpenRun {
 public:
  OpenRun(core::Model& open, const Cone& cone, const core::Run& run, const Point& point);
  OpenRun(const OpenRun&) = delete;
  OpenRun& operator=(const OpenRun&) = delete;

  // These read a state, with `old` in the one before, and narrow the region to where the answer is the same.
  Linear value(size_t state, core::Expr expr);
  bool is_true(size_t state, core::Expr expr);
  // It narrows the region only if the answer is yes.
  bool try_true(size_t state, core::Expr expr);

  [[nodiscard]] Linear entered(size_t state) const;
  void require(const Linear& form) { constraints_.insert(form); }

  // Each of these is false if the run cannot do so even at the point.
  enum class Ending { AtOnce, Lingers, Fails };
  bool follow(size_t steps, Ending ending = Ending::AtOnce);
  // Follows it into its loop, or its rest, for ever.
  enum class Pace { Passing, Instant };
  bool repeat(Pace pace);
  bool is_fair();
  // Follows it to its end, and on until this action is due while nothing that could change that is allowed yet.
  bool stop_time(int due);

  [[nodiscard]] std::optional<Polyhedron> region() const;

 private:
  // Which state, or step, comes at this place once the loop is unrolled.
  [[nodiscard]] size_t original(size_t place) const;
  bool takes_steps(size_t steps, bool last_fails);
  // Over the stays in the first `states` places, and the first `steps` steps. Returns since when it is still waiting.
  std::optional<size_t> add_clock(int index, size_t states, size_t steps);
  std::optional<Linear> deadline(size_t state, const core::Action& action);
  bool loop_closes();
  [[nodiscard]] std::set<int> bearing_on(int action) const;

  const core::Model& open_;
  const Cone& cone_;
  const core::Run& run_;
  const Point& point_;
  std::vector<int> clocked_;
  std::vector<TracedState> states_;
  std::vector<Tracer> tracers_;
  Polyhedron constraints_;
};

}  // namespace kr::solve
