// Interval arithmetic: what each operation does to the bounds of its operands.
#include <initializer_list>

#include "core/expr.hpp"

namespace kr::core {
namespace {

__extension__ using Wide = __int128;

Range between(std::initializer_list<Wide> values) {
  const auto [lo, hi] = std::minmax(values);
  if (lo < -kLargestInt || hi > kLargestInt) throw Overflow("a number may exceed 2^62");
  return {static_cast<Int>(lo), static_cast<Int>(hi)};
}

Range truth(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

Int magnitude(Range range) { return std::max(-range.lo, range.hi); }

Range quotient(Range a, Range b) {
  if (b.lo > 0 || b.hi < 0) return between({a.lo / b.lo, a.lo / b.hi, a.hi / b.lo, a.hi / b.hi});
  if (b.single()) return {0, 0};
  return {a.lo >= 0 && b.lo >= 0 ? 0 : -magnitude(a), magnitude(a)};
}

Range remainder(Range a, Range b) {
  if (b == Range{0, 0}) return b;
  if (a.single() && b.single()) return {a.lo % b.lo, a.lo % b.lo};
  const Int most = magnitude(b) - 1;
  return {std::clamp<Int>(a.lo, -most, 0), std::clamp<Int>(a.hi, 0, most)};
}

}  // namespace

Range apply(Op op, Range a, Range b, Range c) {
  switch (op) {
    case Op::Not: return {1 - a.hi, 1 - a.lo};
    case Op::Eq: return truth(a.single() && a == b, a.hi < b.lo || b.hi < a.lo);
    case Op::Lt: return truth(a.hi < b.lo, a.lo >= b.hi);
    case Op::Add: return between({Wide{a.lo} + b.lo, Wide{a.hi} + b.hi});
    case Op::Sub: return between({Wide{a.lo} - b.hi, Wide{a.hi} - b.lo});
    case Op::Mul: return between({Wide{a.lo} * b.lo, Wide{a.lo} * b.hi, Wide{a.hi} * b.lo, Wide{a.hi} * b.hi});
    case Op::Div: return quotient(a, b);
    case Op::Mod: return remainder(a, b);
    case Op::And:
    case Op::Min: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
    case Op::Or:
    case Op::Max: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
    case Op::Ite:
      if (!a.single()) return b.hull(c);
      return a.lo != 0 ? b : c;
    default: throw std::logic_error("a leaf has no operands");
  }
}

}  // namespace kr::core
