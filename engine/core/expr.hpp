// Ground expressions over a state's slots, as one shared graph. Every value is an integer; false and true are 0 and 1.
// Every operation is total (x / 0 is 0), so any node can be evaluated in any state: a model's errors are separate
// conditions. A node's operands are always older than it, so ascending order is an order of evaluation.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <vector>

namespace kr::core {

using Int = std::int64_t;
using Expr = std::uint32_t;
constexpr Expr kFalse = 0;
constexpr Expr kTrue = 1;
constexpr Int kLargestInt = Int{1} << 62;

struct Range {
  Int lo = 0;
  Int hi = 0;

  [[nodiscard]] bool single() const { return lo == hi; }
  [[nodiscard]] bool covers(Range other) const { return lo <= other.lo && other.hi <= hi; }
  [[nodiscard]] Range hull(Range other) const { return {std::min(lo, other.lo), std::max(hi, other.hi)}; }
  [[nodiscard]] std::uint64_t span() const { return static_cast<std::uint64_t>(hi) - static_cast<std::uint64_t>(lo); }
  bool operator==(const Range&) const = default;
};

// Old is a slot before the step, and occurs only in step invariants. Unknown is a parameter that is left open.
enum class Op : std::uint8_t {
  Const,
  Unknown,
  Slot,
  Old,
  Not,
  And,
  Or,
  Eq,
  Lt,
  Add,
  Sub,
  Mul,
  Div,
  Mod,
  Min,
  Max,
  Ite
};

constexpr int arity(Op op) {
  if (op <= Op::Old) return 0;
  if (op == Op::Not) return 1;
  return op == Op::Ite ? 3 : 2;
}

struct Node {
  Op op{};
  int slot = 0;  // Or which unknown it is.
  std::array<Expr, 3> operands{};
  Range range;  // Bounds the value in every state whose slots are in range.

  bool operator==(const Node&) const = default;
};

class Overflow : public std::overflow_error {
  using std::overflow_error::overflow_error;
};

// The bounds of an operation's result, exact if each operand is a single value. This is the one definition of what the
// operations mean. Throws Overflow past kLargestInt.
Range apply(Op op, Range a, Range b, Range c);

// Makes each distinct expression once, simplifying as it goes.
class Pool {
 public:
  Pool();

  const Node& operator[](Expr expr) const { return nodes_[expr]; }
  [[nodiscard]] Range range(Expr expr) const { return nodes_[expr].range; }
  [[nodiscard]] bool is_constant(Expr expr) const { return nodes_[expr].op == Op::Const; }
  [[nodiscard]] size_t size() const { return nodes_.size(); }

  Expr constant(Int value);
  Expr slot(int slot, Range range, Op when = Op::Slot);
  Expr make(Op op, Expr a, Expr b = 0, Expr c = 0);

  Expr negate(Expr a);
  Expr both(Expr a, Expr b);
  Expr either(Expr a, Expr b);
  Expr equal(Expr a, Expr b) { return equal(a, b, kLookThrough); }
  Expr less(Expr a, Expr b);
  Expr choose(Expr condition, Expr then, Expr otherwise);

  // All that `roots` are made of, themselves included, in ascending order.
  [[nodiscard]] std::vector<Expr> closure(std::span<const Expr> roots) const;
  // The slots, or the unknowns, that `roots` read, in ascending order.
  [[nodiscard]] std::vector<int> reads(std::span<const Expr> roots, Op when = Op::Slot) const;
  [[nodiscard]] std::vector<Expr> conjuncts(Expr root) const;

 private:
  static constexpr Expr kNoExpr = UINT32_MAX;
  static constexpr int kLookThrough = 8;  // How deep a simplification looks, which bounds its time and stack.

  Expr& place_of(const Node& node);
  Expr intern(const Node& node);
  Expr operation(Op op, Expr a, Expr b = 0, Expr c = 0);
  Expr equal(Expr a, Expr b, int depth);
  Expr arithmetic(Op op, Expr a, Expr b);
  [[nodiscard]] bool is_boolean(Expr expr) const { return Range{0, 1}.covers(range(expr)); }
  [[nodiscard]] bool entails(Expr fact, Expr claim, bool truth, int depth) const;

  std::vector<Node> nodes_;
  // Open addressing: a pool is copied often, and this takes one allocation.
  std::vector<Expr> index_ = std::vector<Expr>(64, kNoExpr);
};

// A duration that may be unbounded, taken apart. `finite` is 0 where `unbounded` is true.
struct SplitDuration {
  Expr unbounded;
  Expr finite;
};
SplitDuration split_duration(Pool& pool, Expr duration);

}  // namespace kr::core
