// First-order terms, with an uninterpreted sort for each symmetric type. A sort holds the members and `none`.
#pragma once

#include <z3++.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/type.hpp"

namespace kr::any_size {

using core::Int;
using core::Type;
using Term = z3::expr;
using Terms = std::vector<Term>;

// These fold what is constant, so that dead code drops out and a range's ends come to numerals.
Term negation(const Term& a);
Term both(const Term& a, const Term& b);
Term either(const Term& a, const Term& b);
Term choose(const Term& condition, const Term& then, const Term& otherwise);
Term calculate(core::Op op, const Term& a, const Term& b);
Term for_some(const Terms& variables, const Term& body);
Term for_all(const Terms& variables, const Term& body);
Term substituted(Term term, const Terms& from, const Terms& to);
std::optional<Int> numeral(const Term& term);
// Each distinct application within `term`, under quantifiers too.
Terms applications(const Term& term);

class Logic {
 public:
  struct Sort {
    const Type* type;
    Term none;
    Term some;  // A member, since there is at least one.
  };
  // What first-order logic cannot define is a function of `parameters`, of which a proof knows only some axioms.
  struct Opaque {
    enum class Kind { Count, Sum, Pick };
    Kind kind;
    Terms parameters;
    Terms variables;
    Term body;
    Term application;
  };

  z3::context context;
  std::vector<Sort> sorts;  // By Type::symmetric.

  void add_sort(const Type* symmetric);
  Term truth(bool value) { return context.bool_val(value); }
  Term number(Int value) { return context.int_val(value); }
  z3::sort sort_of(const Type* scalar);
  [[nodiscard]] int index_of(const z3::sort& sort) const;
  // A cell's value as the core form counts it. Of a symmetric type only `none` has a name.
  Term constant(const Type* scalar, Int value);
  Term inhabits(const Term& term, const Type* scalar);

  // Variables are named by how deeply they are bound, so that equal formulas are the same term.
  Term variable(const z3::sort& sort, size_t depth) { return named("x", sort, depth); }
  // An array over a symmetric type is a term with a hole for the index. The innermost index has depth 0.
  Term hole(const z3::sort& sort, size_t depth) { return named("i", sort, depth); }
  Terms holes(const std::vector<const Type*>& indices);
  Term inhabit(const Terms& terms, const std::vector<const Type*>& types);

  // Exact where a count meets a small constant.
  Term less(const Term& a, const Term& b);
  Term equal(const Term& a, const Term& b);
  [[nodiscard]] Int largest_compared() const { return largest_compared_; }

  Term sum(const Terms& variables, const Term& domain, const Term& addend);
  // Some value that meets the condition, which one always must.
  Term pick(const Term& variable, const Term& condition);
  [[nodiscard]] const Opaque* opaque(const Term& term) const;
  // What is known of the sorts, and of the opaque functions in `formula`. Sums that agree on all but one of the
  // `pivots` are related by it.
  Term axioms(const Term& formula, const Terms& pivots);

 private:
  Term named(const char* stem, const z3::sort& sort, size_t number);
  Term apply(Opaque::Kind kind, const Terms& variables, const Term& body);
  Term axiom(const Opaque& function);
  Term at_least(const Terms& variables, const Term& body, Int count);
  std::optional<Term> reaches(const Term& term, const Term& bound, Int beyond);
  Term related(const Opaque& a, const Opaque& b, const Terms& pivots);

  Int largest_compared_ = 2;  // With any count. The axioms are exact up to here.
  std::map<unsigned, Term> variables_;
  std::map<unsigned, Opaque> opaque_;  // By the function's id.
};

}  // namespace kr::any_size
