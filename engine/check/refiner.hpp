// Adds clocks only as they prove necessary.
//
// A search without some clocks has more runs than the model, never fewer. So what it does not find does not exist, and
// what it finds is real, and still shortest, once Z3 has fitted timestamps to it under all the clocks. If none fit, Z3
// names the clocks that rule the run out, and the search starts again with those.
#pragma once

#include "check/smt/solver.hpp"
#include "search/clocks.hpp"

namespace kr::check {

class Refiner {
 public:
  // `model` is the whole one, on which every run is replayed. `problem` may be a reduction of it.
  Refiner(const core::Model& model, const search::Problem& problem, smt::Solver& solver)
      : model_(model), problem_(problem), solver_(solver), tracking_{std::vector<bool>(model.actions.size())} {}

  // The clocks for a new search, those that were found wanting among them.
  search::Tracking& next_search();
  [[nodiscard]] bool wants_clocks() const { return !wanting_.empty(); }
  [[nodiscard]] const search::Tracking& tracking() const { return tracking_; }

  // Gives a run that the search found its states and times, or else notes the clocks that are wanting.
  bool confirm(core::Run& run, smt::Times times = smt::Times::Earliest);

 private:
  smt::Schedule fit(core::Run& run, smt::Times times);

  const core::Model& model_;
  const search::Problem& problem_;
  smt::Solver& solver_;
  search::Tracking tracking_;
  std::vector<int> wanting_;
};

}  // namespace kr::check
