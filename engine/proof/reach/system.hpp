// A model as a transition system without time: its clocks and its unknowns are variables like any other. A point is a
// state as it is entered, and a transition is some delay there and then a move. All of it is in the model's pool.
#pragma once

#include <string>
#include <vector>

#include "core/goal.hpp"
#include "core/model.hpp"

namespace kr::reach {

using core::Expr;
using core::Int;

// A value for each variable, and last the delay before the next move.
using Point = std::vector<Int>;

struct Variable {
  enum class Kind { Slot, Unknown, Clock };
  Kind kind;
  int index;  // Of the slot, the unknown, or the clock's action.
  std::string name;
  Expr leaf;
  Expr idle;            // Its next value, if the move does not write it.
  bool flag = false;    // Nothing but 0 and 1 is ever written to it.
  bool number = false;  // The order of its values means something.
  bool wide = false;    // It is a number, with too many values to take one by one, and no clock.
};

struct Move {
  struct Write {
    size_t variable;
    Expr value;
  };
  int action;
  Expr fires;
  Expr earliest;  // The least delay that it needs.
  Expr enabled;   // It fires, and the delay is that long.
  std::vector<Write> writes;
};

struct Trace {
  struct Step {
    size_t move;
    Int delay;
  };
  Point start;
  std::vector<Step> steps{};
};

class System {
 public:
  // With the clocks of just these families of actions.
  System(core::Model& source, Expr assumption, const std::vector<bool>& families);
  System(const System&) = delete;
  System& operator=(const System&) = delete;

  // True at the points where the goal is met, by a step after the least delay that will do.
  Expr meets(const core::Goal& goal);
  Expr meets(const core::Goal::Step& step);
  Expr meets_any(const std::vector<core::Goal>& goals, bool by_steps = true);
  // What has to be true before the move for `expr` to be true after it. Likewise for a number.
  Expr before(size_t move, Expr expr);

  // Where a leaf's value is in a point.
  [[nodiscard]] size_t place(const core::Node& leaf) const {
    return leaf.op == core::Op::Unknown ? leaf.slot : places_[leaf.slot];
  }
  [[nodiscard]] size_t delay_place() const { return variables.size(); }
  [[nodiscard]] Expr leaf_at(size_t place) const { return place == delay_place() ? delay : variables[place].leaf; }
  // It refers to the point.
  [[nodiscard]] core::Evaluator evaluator(const Point& point) const;
  [[nodiscard]] Point successor(const Point& point, size_t move) const;
  [[nodiscard]] core::State state_of(const Point& point) const;
  [[nodiscard]] std::vector<Int> unknowns_of(const Point& point) const;

  Expr at_most(Expr a, Expr b) { return pool.negate(pool.less(b, a)); }

  // What a variable stays within. The pool would take a range for granted, so these stand apart.
  struct Bound {
    size_t variable;
    core::Range range;
  };

  core::Model& model;
  core::Pool& pool;
  Expr assumption;
  std::vector<Variable> variables;  // The unknowns come first.
  std::vector<Bound> bounds;
  std::vector<std::vector<Expr>> starts;  // For each initial state, each variable's value.
  std::vector<Move> moves;
  Expr delay;                   // Never negative.
  Expr in_time = core::kTrue;   // No deadline forbids the delay.
  Expr latest;                  // The longest such delay, or kUnbounded.
  Expr punctual = core::kTrue;  // No clock is past a deadline that never changes.

 private:
  void add_slots();
  void add_clock(int action);
  void add_move(int index);
  Expr shortfall(int action);

  std::vector<size_t> places_;  // By slot. A clock's slot is its action's number past the delay's.
  int delay_slot_;
  core::Rewriter live_;  // Leaves out the slots that have only one value.
  std::vector<core::Rewriter> before_;
};

}  // namespace kr::reach
