// What a first-order term comes to at one size, as a core expression. Sums and choices are exact here.
#pragma once

#include "core/expr.hpp"
#include "proof/any_size/system.hpp"

namespace kr::any_size {

using Sizes = std::vector<int>;  // By sort.
using Members = std::vector<Int>;

// A state at one size. Members count from 0, and `none` is -1.
struct Structure {
  Sizes sizes;
  std::vector<std::vector<core::Expr>> tables;  // For each cell, in the order of `choices`.
};

// Every choice of symmetric values, the last changing fastest.
std::vector<Members> choices(const Types& indices, const Sizes& sizes);

class Grounder {
 public:
  Grounder(const System& system, const Structure& structure, core::Pool& pool);

  // `constants` stand for `values`.
  core::Expr operator()(const Term& term, const Terms& constants = {}, const Members& values = {});
  // The state in which each cell is the matching term.
  Structure tabulate(const Terms& cells, Terms constants = {}, Members values = {});

 private:
  struct Scope {
    std::map<unsigned, core::Expr> known;  // By id: the constants, and what has been worked out.
    std::vector<core::Expr> bound;
  };

  core::Expr ground(const Term& term, Scope& scope);
  core::Expr expand(const Term& quantifier, const Scope& scope);
  core::Expr operate(const Term& term, const std::vector<core::Expr>& operands);
  core::Expr look_up(size_t cell, std::span<const core::Expr> keys, size_t offset);
  core::Expr define(const Logic::Opaque& function, const std::vector<core::Expr>& arguments);
  [[nodiscard]] const Type* optional_of(const z3::sort& sort) const;
  [[nodiscard]] Scope fresh_scope() const { return {given_, {}}; }

  const System& system_;
  const Structure& structure_;
  core::Pool& pool_;
  std::map<unsigned, size_t> cells_;  // By the function's id.
  std::map<unsigned, core::Expr> given_;
};

}  // namespace kr::any_size
