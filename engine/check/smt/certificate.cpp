#include "check/smt/certificate.hpp"

#include <fmt/core.h>
#include <z3++.h>

#include <unordered_set>
#include <vector>

#include "base/text.hpp"

namespace kr::smt {
namespace {

// Solvers choose their strategy by the logic: cvc5 can take minutes under ALL for what it does at once under QF_LIA.
const char* logic_of(const z3::expr& formula) {
  bool linear = true;
  std::unordered_set<unsigned> seen;
  for (std::vector<z3::expr> pending{formula}; !pending.empty();) {
    const z3::expr term = pending.back();
    pending.pop_back();
    if (!seen.insert(term.id()).second) continue;
    if (!term.is_app() || !(term.is_bool() || term.is_int())) return "ALL";
    const Z3_decl_kind kind = term.decl().decl_kind();
    if (kind == Z3_OP_UNINTERPRETED && term.num_args() > 0) return "ALL";
    const bool scaling = kind == Z3_OP_MUL && term.num_args() == 2 && term.arg(0).is_numeral();
    if ((kind == Z3_OP_MUL && !scaling) || kind == Z3_OP_IDIV || kind == Z3_OP_MOD) linear = false;
    for (unsigned i = 0; i < term.num_args(); ++i) pending.push_back(term.arg(i));
  }
  return linear ? "QF_LIA" : "QF_NIA";
}

}  // namespace

void Certificate::remark(std::string_view text) { body_ += fmt::format("\n; {}\n", printable(text)); }

// Each obligation stands alone, so that a solver needs no incremental mode.
void Certificate::add(std::string_view claim, const z3::expr& refutation, std::string_view options) {
  z3::solver solver(refutation.ctx(), z3::solver::simple());
  solver.add(refutation);
  remark(claim);
  body_ += fmt::format("{}(set-logic {})\n{}(check-sat)\n(reset)\n", options, logic_of(refutation),
                       Z3_solver_to_string(refutation.ctx(), solver));
  ++obligations_;
}

void Certificate::append(const Certificate& more) {
  body_ += more.body_;
  obligations_ += more.obligations_;
}

std::string Certificate::text() const {
  return fmt::format("; kuberace certificate, format version 1. It stands if every answer is unsat: {}.\n{}",
                     counted(obligations_, "obligation"), body_);
}

}  // namespace kr::smt
