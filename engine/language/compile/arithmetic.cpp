// Arithmetic and order on numbers, durations and releases.
#include <fmt/core.h>

#include "language/compile/machine.hpp"

namespace kr::compile {
namespace {

[[noreturn]] void refuse_operands(const char* verb, const Value& a, const Value& b, const Span& span) {
  std::string hint;
  if (a.type->is(Kind::Duration) != b.type->is(Kind::Duration)) hint = "a duration needs a unit, as in 5s";
  if (a.type->is(Kind::Symmetric) || b.type->is(Kind::Symmetric)) {
    hint = "members of a symmetric type allow only ==, !=, indexing and quantifying";
  }
  refuse("type", fmt::format("cannot {} {} and {}", verb, a.type->name, b.type->name), span, hint);
}

std::optional<Kind> result_kind(Op op, Kind a, Kind b) {
  if (a == Kind::Int && b == Kind::Int) return Kind::Int;
  if (a == Kind::Duration && b == Kind::Duration && op != Op::Mul) return op == Op::Div ? Kind::Int : Kind::Duration;
  if (a == Kind::Duration && b == Kind::Int && (op == Op::Mul || op == Op::Div)) return Kind::Duration;
  if (a == Kind::Int && b == Kind::Duration && op == Op::Mul) return Kind::Duration;
  return {};
}

}  // namespace

Expr Machine::less(const Value& a, const Value& b, const Span& span) {
  const Value left = unwrap(a, span);
  const Value right = unwrap(b, span);
  const Kind kind = left.type->kind;
  const bool ordered = kind == Kind::Int || kind == Kind::Duration || kind == Kind::Release;
  if (!(ordered && right.type->is(kind)) && !(kind == Kind::Enum && left.type == right.type)) {
    refuse_operands("order", left, right, span);
  }
  return pool.less(left.scalar(), right.scalar());
}

Expr Machine::checked(Op op, Expr a, Expr b, const Span& span) {
  if (op == Op::Div || op == Op::Mod) fail_if(pool.equal(b, pool.constant(0)), span, {{"division by zero"}});
  try {
    return pool.make(op, a, b);
  } catch (const core::Overflow&) {
    refuse("too-large", "this could exceed 2^62, the limit for a number", span, "narrow the ranges of its operands");
  }
}

// `unbounded` absorbs what is added to it or scales it. Anything else done with it has no answer.
Expr Machine::duration_arithmetic(Op op, const Value& a, const Value& b, const Span& span) {
  const auto split = [&](const Value& value) {
    return value.type->is(Kind::Duration) ? core::split_duration(pool, value.scalar())
                                          : core::SplitDuration{kFalse, value.scalar()};
  };
  const auto left = split(a);
  const auto right = split(b);
  const Expr unbounded = pool.either(left.unbounded, right.unbounded);
  const Expr finite = [&] {
    const auto guard = assuming(pool.negate(unbounded));
    return checked(op, left.finite, right.finite, span);
  }();
  const bool ratio = op == Op::Div && b.type->is(Kind::Duration);
  Expr undefined = op == Op::Sub ? right.unbounded : kFalse;
  if (op == Op::Mod || ratio) {
    undefined = unbounded;
  } else if (op == Op::Mul || op == Op::Div) {
    undefined = pool.both(unbounded, pool.less(a.type->is(Kind::Int) ? left.finite : right.finite, pool.constant(1)));
  }
  fail_if(undefined, span, {{"this has no value for an unbounded duration"}});
  if (ratio) return finite;
  // An unknown may be as long as any duration. The values that would make this longer still do not compile.
  const Millis longest = model.unknowns.empty() ? kLongestDuration : kUnbounded / 4;
  if (!Range{-longest, longest}.covers(pool.range(finite))) {
    refuse("too-large", "this could exceed 2^45 ms, the limit for a duration", span);
  }
  return pool.choose(unbounded, pool.constant(kUnbounded), finite);
}

Value Machine::arithmetic(Op op, const Value& a, const Value& b, const Span& span) {
  const Value left = unwrap(a, span);
  const Value right = unwrap(b, span);
  const std::optional<Kind> kind = result_kind(op, left.type->kind, right.type->kind);
  if (!kind) refuse_operands("do arithmetic on", left, right, span);
  const Type* type = types.basic(*kind);
  const Expr x = left.scalar();
  const Expr y = right.scalar();
  if (left.type->is(Kind::Int) && right.type->is(Kind::Int)) return {type, {checked(op, x, y, span)}};
  if (op != Op::Min && op != Op::Max) return {type, {duration_arithmetic(op, left, right, span)}};
  if (pool.range(x).hull(pool.range(y)).hi < kUnbounded) return {type, {pool.make(op, x, y)}};
  return {type, {pool.choose(op == Op::Min ? pool.less(x, y) : pool.less(y, x), x, y)}};
}

}  // namespace kr::compile
