// What the compiled model adds to a walker's run: the part of the model that bears on it, and Z3's check of it.
//
// A trace from a reduced search lacks the steps that time or fairness would force on what was left out. So only what
// bears on its property or on its steps is held to its clocks, to loop and to be fair. Any search that could have found
// the trace kept at least that much.
#pragma once

#include <map>
#include <unordered_map>

#include "check/result.hpp"
#include "check/smt/solver.hpp"
#include "runs/walk/judge.hpp"
#include "search/problem.hpp"

namespace kr::replay {

class Certifier {
 public:
  // What must be in scope. All else is left out, as far as a reduction can.
  struct Concern {
    std::vector<std::string> properties;
    std::vector<walk::Instance> steps{};
    bool has_errors = false;         // And limits and triggers.
    std::optional<Origin> blamed{};  // Only the cases of an invariant that blame this count.
    bool reduces = true;
  };

  Certifier(const core::Model& model, evaluate::Stepper& stepper, const Concern& concern, Budget& budget);

  // It refers to the certifier. With `paces`, Z3 is asked about loops that a walker cannot time.
  walk::Scope scope(bool paces);
  [[nodiscard]] const search::Problem& problem() const { return *problem_; }

  // The first error in these many steps of the run, in any guard or in the concern's properties.
  std::optional<check::ModelError> error_in(const walk::Walker& walker, size_t steps);
  // For a finding that shows something. Z3 times it and checks it, and throws InternalError if it disagrees.
  trace::Timeline certify(const walk::Walker& walker, const walk::Finding& finding);
  // The same, into a result, where each actor's steps may be brought together.
  void record(const walk::Walker& walker, const walk::Finding& finding, check::PropertyResult& result);

 private:
  [[nodiscard]] const core::Property& property_named(const std::string& name) const;
  int action_of(walk::Instance instance);
  bool has_cell(const evaluate::Write& write);
  core::Run run_of(const walk::Walker& walker, size_t steps);
  core::Run timed(const core::Run& run);
  walk::Closure pace(const walk::Walker& walker, size_t from);

  const core::Model& model_;
  evaluate::Stepper& stepper_;
  smt::Solver solver_;
  std::vector<const core::Property*> properties_;
  std::unordered_map<std::string_view, int> by_id_;
  std::map<walk::Instance, int> actions_;
  std::map<std::pair<const evaluate::Column*, core::Int>, bool> cells_;
  std::optional<search::Problem> problem_;
};

}  // namespace kr::replay
