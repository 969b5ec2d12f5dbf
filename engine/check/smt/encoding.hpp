// The core form in Z3's terms: integers for slots and numbers, and booleans for conditions.
#pragma once

#include <z3++.h>

#include <functional>
#include <span>

#include "core/model.hpp"

namespace kr::smt {

class Encoding {
 public:
  explicit Encoding(const core::Model& model);

  z3::context context;

  z3::expr number(core::Expr expr);
  z3::expr truth(core::Expr expr);
  z3::expr variable(int slot, core::Op when = core::Op::Slot);
  z3::expr unknown(int index);
  z3::expr between(const z3::expr& value, core::Range range);
  z3::solver solver();

  // An interpretation of the slots, in which Z3 can evaluate any term.
  z3::model valuation(const core::State& state, const core::State& old);
  void assign(z3::model& valuation, int slot, core::Op when, core::Int value);
  core::Int value(const z3::model& valuation, core::Expr expr) {
    return valuation.eval(number(expr)).get_numeral_int64();
  }

 private:
  z3::expr encode(const core::Node& node, std::span<const z3::expr> operands);

  const std::vector<core::Unknown>& unknowns_;
  std::function<z3::expr(core::Expr)> encoded_;
};

}  // namespace kr::smt
