// A proof by induction on a run's length. Each of its claims is shown for a point from the claims before it, and from
// all the claims at the points before. The goals' not being met comes last.
#pragma once

#include <string>
#include <vector>

#include "base/budget.hpp"
#include "check/smt/certificate.hpp"
#include "proof/reach/unrolling.hpp"

namespace kr::reach {

class Proof {
 public:
  // It starts with the claim that the variables are in range.
  Proof(const System& system, Expr goals);

  // `formula` is over frame 0 of any unrolling. It follows from `depth` points before.
  void add(std::string name, const z3::expr& formula, size_t depth = 1);
  // All the claims, which are true up to and including the first point that meets a goal.
  z3::expr known(Unrolling& unrolling) const;
  void retract() { claims_.pop_back(); }

  // Whether Z3, starting afresh, refutes every way for a claim to be false. Throws Stopped if it cannot tell.
  bool stands(Unrolling& unrolling, smt::Certificate* certificate) const;
  // The last part of that, which is enough for claims that have already stood in a proof about other goals.
  bool excludes_goals(Unrolling& unrolling, smt::Certificate* certificate) const;

 private:
  struct Claim {
    std::string name;
    z3::expr formula;
    size_t depth;
  };

  Unrolling home_;  // It is never interrupted.
  Expr goals_;
  std::vector<Claim> claims_;
};

// Adds the obligation that no run of the model leaves the ranges that core::reduce narrows it to. False if Z3 does not
// refute it in time.
bool certify_ranges(core::Model model, Expr assumption, smt::Certificate& certificate, Budget& budget, Millis time);

}  // namespace kr::reach
