// Searches at one point, and carries each verdict to all the other points for which it can be shown.
#pragma once

#include "proof/solve/dominance.hpp"
#include "proof/solve/findings.hpp"
#include "proof/solve/opening.hpp"
#include "proof/solve/run_region.hpp"

namespace kr::solve {

class Prober {
 public:
  // Adds the concerns to `findings`.
  Prober(const Task& task, Opening& opening, Grid& grid, Findings& findings);

  // Settles the point, which may be off the grid or `unbounded`. Returns the concerns of which the search found no run.
  // Throws Stopped, with the findings still true.
  std::vector<size_t> probe(const Point& point, Budget& budget);

  [[nodiscard]] const std::vector<std::string>& limits_reached() const { return limits_reached_; }
  [[nodiscard]] const check::Stats& totals() const { return totals_; }
  [[nodiscard]] size_t searches() const { return searches_; }
  // Of every box in which a concern holds for having fewer runs: the claim in words, and its obligation.
  [[nodiscard]] std::vector<std::string> grounds(size_t concern) const;
  void certify(size_t concern, smt::Certificate& certificate);

 private:
  struct Anchor {
    size_t concern;
    Expr breach;
    Box box;
    std::string claim;
  };
  struct Search {
    const Point& point;
    const core::Model& closed;
    const check::Result& result;
    Budget& budget;
  };

  void try_whole(const Point& point, Budget& budget);
  void search(size_t part, const Point& point, Budget& budget, std::vector<size_t>& quiet);
  void record_error(size_t part, const Point& point, const std::optional<core::Run>& run, Budget& budget);
  Expr by_run(const Concern& concern, const check::PropertyResult& found, const Search& search);
  Expr by_dominance(size_t concern, Direction direction, const Search& search);
  void count(const check::Result& result, Budget& budget);

  static bool is_finite(const Point& point);
  Expr just(const Point& point);
  const Cone& cone(size_t part, const std::vector<std::string>& properties, Budget& budget);

  const Task& task_;
  Opening& opening_;
  Grid& grid_;
  core::Pool& sets_;
  Findings& findings_;
  std::map<std::pair<size_t, std::vector<std::string>>, Cone> cones_;
  std::vector<Anchor> anchors_;
  std::vector<std::string> limits_reached_;
  check::Stats totals_;
  size_t searches_ = 0;
};

// An ordinary check of all the parts. A model that does not compile there has an error with no steps.
Sample sample_at(const Task& task, const std::vector<Axis>& axes, const Point& point, Budget& budget);
// Vacuous or not. Nothing if that is inconclusive.
std::optional<bool> is_safe(const check::Result& result);

}  // namespace kr::solve
