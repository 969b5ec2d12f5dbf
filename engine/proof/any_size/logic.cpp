#include "proof/any_size/logic.hpp"

#include <fmt/core.h>

#include <set>

namespace kr::any_size {
namespace {

using core::Op;

z3::expr_vector vector_of(z3::context& context, const Terms& terms) {
  z3::expr_vector vector(context);
  for (const Term& term : terms) vector.push_back(term);
  return vector;
}

// Any weight but 1 is printed, as an attribute that other solvers do not know.
Term quantified(bool universal, const Terms& variables, const Term& body) {
  if (variables.empty() || body.is_true() || body.is_false()) return body;
  const std::vector<Z3_app> bound(variables.begin(), variables.end());
  Z3_ast made = Z3_mk_quantifier_const(body.ctx(), universal, 1, bound.size(), bound.data(), 0, nullptr, body);
  body.check_error();
  return {body.ctx(), made};
}

// Z3 rounds so that the remainder is never negative; the language rounds toward zero.
Term truncated(const Term& a, const Term& b) { return z3::ite(a >= 0, a / b, -(-a / b)); }

}  // namespace

Term negation(const Term& a) {
  if (a.is_true() || a.is_false()) return a.ctx().bool_val(a.is_false());
  return a.is_not() ? a.arg(0) : !a;
}

Term both(const Term& a, const Term& b) {
  if (a.is_false() || b.is_true() || z3::eq(a, b)) return a;
  return b.is_false() || a.is_true() ? b : a && b;
}

Term either(const Term& a, const Term& b) {
  if (a.is_true() || b.is_false() || z3::eq(a, b)) return a;
  return b.is_true() || a.is_false() ? b : a || b;
}

Term choose(const Term& condition, const Term& then, const Term& otherwise) {
  if (condition.is_true() || z3::eq(then, otherwise)) return then;
  if (condition.is_false()) return otherwise;
  if (then.is_true()) return either(condition, otherwise);
  if (then.is_false()) return both(negation(condition), otherwise);
  return otherwise.is_false() ? both(condition, then) : z3::ite(condition, then, otherwise);
}

std::optional<Int> numeral(const Term& term) {
  Int value = 0;
  return term.is_numeral() && term.is_numeral_i64(value) ? std::optional(value) : std::nullopt;
}

Term calculate(Op op, const Term& a, const Term& b) {
  const std::optional<Int> x = numeral(a);
  const std::optional<Int> y = numeral(b);
  if (x && y) return a.ctx().int_val(core::apply(op, {*x, *x}, {*y, *y}, {}).lo);
  if (y == 0 && (op == Op::Add || op == Op::Sub)) return a;
  if (y == 0 && (op == Op::Div || op == Op::Mod)) return b;
  switch (op) {
    case Op::Add: return x == 0 ? b : a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return truncated(a, b);
    case Op::Mod: return a - b * truncated(a, b);
    case Op::Min: return z3::ite(a < b, a, b);
    default: return z3::ite(a < b, b, a);
  }
}

Term for_some(const Terms& variables, const Term& body) { return quantified(false, variables, body); }
Term for_all(const Terms& variables, const Term& body) { return quantified(true, variables, body); }

Term substituted(Term term, const Terms& from, const Terms& to) {
  return from.empty() ? term : term.substitute(vector_of(term.ctx(), from), vector_of(term.ctx(), to));
}

Terms applications(const Term& term) {
  Terms found;
  std::set<unsigned> seen;
  for (Terms pending{term}; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (!seen.insert(next.id()).second) continue;
    if (next.is_quantifier()) pending.push_back(next.body());
    if (!next.is_app()) continue;
    found.push_back(next);
    for (unsigned i = 0; i < next.num_args(); ++i) pending.push_back(next.arg(i));
  }
  return found;
}

// The dollar keeps a model's names apart from those that SMT-LIB defines.
void Logic::add_sort(const Type* symmetric) {
  const z3::sort sort = context.uninterpreted_sort(fmt::format("${}.{}", symmetric->name, sorts.size()).c_str());
  const auto element = [&](const char* name) {
    return context.constant(fmt::format("{}{}", name, sort.name().str()).c_str(), sort);
  };
  sorts.push_back({symmetric, element("none"), element("some")});
}

z3::sort Logic::sort_of(const Type* scalar) {
  if (scalar->symmetric >= 0) return sorts[scalar->symmetric].none.get_sort();
  return scalar->is(Type::Kind::Bool) ? context.bool_sort() : context.int_sort();
}

int Logic::index_of(const z3::sort& sort) const {
  const auto found = std::ranges::find_if(sorts, [&](const Sort& each) { return z3::eq(each.none.get_sort(), sort); });
  return found == sorts.end() ? -1 : static_cast<int>(found - sorts.begin());
}

Term Logic::constant(const Type* scalar, Int value) {
  if (scalar->symmetric >= 0) return sorts[scalar->symmetric].none;
  return scalar->is(Type::Kind::Bool) ? truth(value != 0) : number(value);
}

Term Logic::inhabits(const Term& term, const Type* scalar) {
  if (scalar->is(Type::Kind::Symmetric)) return negation(equal(term, sorts[scalar->symmetric].none));
  if (!term.is_int() || !scalar->finite_scalar) return truth(true);
  return negation(either(less(term, number(scalar->range.lo)), less(number(scalar->range.hi), term)));
}

Term Logic::inhabit(const Terms& terms, const std::vector<const Type*>& types) {
  Term all = truth(true);
  for (size_t i = 0; i < terms.size(); ++i) all = both(all, inhabits(terms[i], types[i]));
  return all;
}

Term Logic::named(const char* stem, const z3::sort& sort, size_t number) {
  const Term term = context.constant(fmt::format("{}{}{}", stem, number, sort.name().str()).c_str(), sort);
  return variables_.emplace(term.id(), term).first->second;
}

Terms Logic::holes(const std::vector<const Type*>& indices) {
  Terms all;
  for (size_t i = 0; i < indices.size(); ++i) all.push_back(hole(sort_of(indices[i]), indices.size() - 1 - i));
  return all;
}

Term Logic::less(const Term& a, const Term& b) {
  if (a.is_numeral() && b.is_numeral()) return truth(numeral(a) < numeral(b));
  if (const std::optional<Term> reached = reaches(a, b, 0)) return negation(*reached);
  return reaches(b, a, 1).value_or(a < b);
}

Term Logic::equal(const Term& a, const Term& b) {
  if (z3::eq(a, b)) return truth(true);
  if (a.is_numeral() && b.is_numeral()) return truth(false);
  if (a.is_numeral() || a.is_true() || a.is_false()) {
    if (!b.is_true() && !b.is_false()) return equal(b, a);
  }
  if (b.is_true() || b.is_false()) return b.is_true() ? a : negation(a);
  if (const std::optional<Term> more = reaches(a, b, 1)) return negation(either(less(a, b), *more));
  return a == b;
}

}  // namespace kr::any_size
