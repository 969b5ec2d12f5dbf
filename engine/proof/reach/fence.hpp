// The gaps in a listing that keep its points apart from some goals. It works backwards from those, as the guesser does,
// but it has every reachable point to go by, and not just samples. So no guess is wrong, and each is justified once:
// whatever leads into a gap is itself in a gap. Their number follows the model's logic, and hardly that of its states.
#pragma once

#include "base/budget.hpp"
#include "proof/reach/gaps.hpp"
#include "proof/reach/unrolling.hpp"

namespace kr::reach {

class Fence {
 public:
  Fence(core::Model model, Expr assumption, Listing listing);

  // Whether its model has all the slots that are left in another reduction of the same one.
  [[nodiscard]] bool covers(const core::Model& reduced) const;
  // Adds gaps until they take in the target, and no move leads into one from outside them all. It carries on from where
  // an earlier call was stopped. If it cannot be done, it goes back to the gaps that it had when it last was.
  bool complete(Expr target, Unrolling& unrolling, Budget& budget);
  // That a point is in none of the gaps.
  z3::expr invariant(Unrolling& unrolling);

  // Whether Z3 has found the invariant inductive, just as it is now.
  [[nodiscard]] bool has_stood() const { return stood_ == cubes_.size(); }
  void note_that_it_stands() { stood_ = cubes_.size(); }

  System& system() { return system_; }

 private:
  using Way = std::vector<Expr>;  // Conditions that are true together.

  Expr outside(const Cube& cube);
  std::vector<Way> ways_into(const Cube& cube);
  // Something true of every reachable point and its delay, but not of this one, at which a way is open.
  std::optional<Expr> fact_against(const Point& point, const std::vector<Way>& ways);
  // Adds gaps until every point at which one of the ways is open is in one.
  bool block(const std::vector<Way>& ways, Unrolling& unrolling, z3::solver& solver, Budget& budget);

  core::Model model_;
  Listing listing_;
  System system_;
  Gaps gaps_;
  std::vector<Cube> cubes_;
  size_t justified_ = 0;         // So many of the first have no way in.
  size_t completed_ = 0;         // And so many need none of the later ones for that.
  std::optional<size_t> stood_;  // Never more than `completed_`.
  std::vector<Expr> deadlines_;  // Those that Z3 has been told of.
};

}  // namespace kr::reach
