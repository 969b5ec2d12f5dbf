// Decides where to search next, and when to ask Z3 for a proof that covers all that is left.
#pragma once

#include <chrono>

#include "proof/reach/reach.hpp"
#include "proof/solve/prober.hpp"

namespace kr::solve {

class Survey {
 public:
  Survey(const Task& task, Opening& opening, Grid& grid, Findings& findings, Prober& prober, Budget& budget);

  // Until every value is settled, or it gives up on the rest. Throws Stopped.
  void run();
  void certify(smt::Certificate& certificate);

  // Whether `work` finished within a time in keeping with the searches so far. Any point may be one that explodes.
  bool venture(const std::function<void(Budget&)>& work);

 private:
  struct Effort {
    size_t quiet_searches = 0;  // Since the last that found a run, or the last attempt at a proof.
    int failed_proofs = 0;
    smt::Certificate certificate{};
  };

  void probe(const Point& point, Budget& budget);
  void try_extremes(const Point& from);
  void leap(Int from);
  bool try_a_proof();
  void prove(size_t index);
  bool confirms(size_t index, const Point& point);
  reach::Answer ask(const Concern& concern, Expr values, bool on_grid_only, Millis patience);
  [[nodiscard]] bool few_are_left();
  [[nodiscard]] bool is_weary() const;

  const Task& task_;
  Opening& opening_;
  Grid& grid_;
  core::Pool& sets_;
  Findings& findings_;
  Prober& prober_;
  Budget& budget_;
  std::vector<Effort> efforts_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Millis slowest_search_ = 0;
  bool leaps_ = true;
};

}  // namespace kr::solve
