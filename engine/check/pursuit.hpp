// Searches for the agenda's goals, adding clocks only as they prove necessary.
//
// A search without some clocks has more runs than the model, never fewer. So what it does not find does not exist, and
// what it finds is real, and still shortest, once Z3 has fitted timestamps to it under all the clocks. If none fit, Z3
// names the clocks that rule the run out, and the search starts again with those.
#pragma once

#include <memory>
#include <optional>

#include "check/agenda.hpp"
#include "check/result.hpp"
#include "search/space.hpp"
#include "smt/solver.hpp"

namespace kr::check {

class Pursuit {
 public:
  // `model` is the whole one, on which every run is replayed. `problem` may be a reduction of it.
  Pursuit(const core::Model& model, const search::Problem& problem, const std::vector<Purpose>& purposes,
          const search::Options& options, smt::Solver& solver, Budget& budget);

  // Until an error is found, every property is decided, or there is no state left. `on_found` gets each goal's run.
  void run(const std::function<void(const Purpose&, const core::Run&)>& on_found);

  // The run with its states and times, or nothing if time rules it out.
  std::optional<core::Run> realize(core::Run run);

  [[nodiscard]] const std::optional<core::Run>& timelock() const { return timelock_; }
  [[nodiscard]] bool exhaustive() const { return exhaustive_; }
  [[nodiscard]] bool tracks(const core::Action& action) const { return tracking_.families[action.family]; }
  [[nodiscard]] search::Space& space() { return *space_; }
  [[nodiscard]] Stats stats() const;
  [[nodiscard]] const std::string& warning() const { return backends_.warning(); }

 private:
  enum class Ending { Decided, NeedsClocks, Exhausted };

  Ending search(const std::function<void(const Purpose&, const core::Run&)>& on_found);
  [[nodiscard]] std::vector<size_t> open_goals() const;
  [[nodiscard]] bool decided() const;
  smt::Schedule fit(core::Run& run);
  bool confirm(core::Run& run);
  bool settle_timelocks();

  const core::Model& model_;
  const search::Problem& problem_;
  const std::vector<Purpose>& purposes_;
  const search::Options& options_;
  smt::Solver& solver_;
  Budget& budget_;
  search::Backends backends_;
  search::Tracking tracking_;
  std::vector<int> needed_;  // Families to track from the next search on.
  std::unique_ptr<search::Space> space_;
  std::vector<bool> found_;
  std::optional<core::Run> timelock_;
  bool exhaustive_ = false;
};

}  // namespace kr::check
