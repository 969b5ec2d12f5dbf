// A system in Z3's terms, with a frame of constants for each point of a run: "pod[pod-1].phase@3". It has a context of
// its own, so that interrupting one piece of work spoils no other.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "check/smt/encoding.hpp"
#include "proof/reach/system.hpp"

namespace kr::reach {

class Unrolling {
 public:
  explicit Unrolling(const System& source);

  z3::context& context() { return encoding_.context; }
  z3::solver solver();
  // Sets later solvers up for many clauses over small numbers, which they then get through up to three times as fast.
  void expect_clauses() { expects_clauses_ = true; }
  // A new one. Spacer ends the process if it is interrupted while it is being destroyed, so this lasts as long as the
  // unrolling does, which outlives the alarm of an attempt.
  z3::fixedpoint& fixedpoint() { return fixedpoints_.emplace_back(context()); }
  z3::expr_vector list() { return {context()}; }

  z3::expr at(Expr condition, size_t frame = 0);
  // A formula over frame 0, which may be another unrolling's.
  z3::expr at(const z3::expr& formula, size_t frame = 0);
  z3::expr in_range();
  z3::expr initial();
  z3::expr may_wait();
  z3::expr transition(size_t from);

  // For each variable. An unknown's is the same in every frame.
  const z3::expr_vector& constants(size_t index) { return frame(index).constants; }
  // The delay, and all else that a transition from the frame chooses.
  const z3::expr_vector& choices(size_t index) { return frame(index).choices; }
  z3::expr value(size_t variable);

  Point point(const z3::model& solution, size_t index);
  size_t move(const z3::model& solution, size_t from);

  const System& system;

 private:
  struct Frame {
    z3::expr_vector constants;
    z3::expr_vector choices;  // The delay, a flag for each move, and the bits of its number.
    z3::expr_vector values;   // The constants as numbers, and the delay.
  };

  Frame& frame(size_t index);
  z3::expr number(Expr expr);
  z3::expr first_transition();

  smt::Encoding encoding_;
  std::vector<std::string> names_;  // Of the variables, and then of the moves.
  z3::expr_vector leaves_;          // The encoding's names for `Frame::values`.
  std::deque<Frame> frames_;
  std::unordered_map<Expr, z3::expr> conditions_;
  std::optional<z3::expr> transition_;
  std::deque<z3::fixedpoint> fixedpoints_;
  bool expects_clauses_ = false;
};

// Throws Stopped if Z3 cannot tell.
bool satisfiable(z3::check_result result);

}  // namespace kr::reach
