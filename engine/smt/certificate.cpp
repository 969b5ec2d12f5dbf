#include "smt/certificate.hpp"

#include <fmt/core.h>
#include <z3++.h>

#include "base/text.hpp"

namespace kr::smt {

void Certificate::remark(std::string_view text) { body_ += fmt::format("\n; {}\n", printable(text)); }

// Each obligation stands alone, so that a solver needs no incremental mode.
void Certificate::add(std::string_view claim, const z3::expr& refutation) {
  z3::solver solver(refutation.ctx(), z3::solver::simple());
  solver.add(refutation);
  remark(claim);
  body_ += fmt::format("(set-logic ALL)\n{}(check-sat)\n(reset)\n", Z3_solver_to_string(refutation.ctx(), solver));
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
