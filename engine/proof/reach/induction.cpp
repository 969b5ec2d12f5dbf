#include "proof/reach/methods.hpp"

namespace kr::reach {
namespace {

Trace trace_in(Unrolling& unrolling, const z3::model& solution, size_t length) {
  Trace trace{unrolling.point(solution, 0)};
  for (size_t i = 0; i < length; ++i)
    trace.steps.push_back({unrolling.move(solution, i), unrolling.point(solution, i).back()});
  return trace;
}

std::optional<z3::model> solve_with(z3::solver& solver, const z3::expr& formula) {
  z3::expr_vector assumed(solver.ctx());
  assumed.push_back(z3::to_expr(solver.ctx(), Z3_mk_fresh_const(solver.ctx(), "asked", solver.ctx().bool_sort())));
  solver.add(z3::implies(assumed[0], formula));
  if (satisfiable(solver.check(assumed))) return solver.get_model();
  solver.add(!assumed[0]);
  return {};
}

}  // namespace

std::vector<bool> inductive_subset(const Inquiry& inquiry, const std::vector<Expr>& candidates) {
  Unrolling& unrolling = inquiry.unrolling;
  std::vector<bool> kept(candidates.size(), true);
  const auto all_kept = [&](size_t frame) {
    z3::expr_vector all = unrolling.list();
    for (size_t i = 0; i < kept.size(); ++i) {
      if (kept[i]) all.push_back(unrolling.at(candidates[i], frame));
    }
    return z3::mk_and(all);
  };
  for (const size_t frame : {0, 1}) {
    if (std::ranges::count(kept, true) == 0) break;
    z3::solver solver = unrolling.solver();
    solver.add(unrolling.at(inquiry.known, frame));
    solver.add(frame == 0 ? unrolling.initial()
                          : inquiry.known && !unrolling.at(inquiry.target) && unrolling.transition(0));
    while (const auto solution = solve_with(solver, frame == 0 ? !all_kept(0) : all_kept(0) && !all_kept(1))) {
      inquiry.budget.check();
      for (size_t i = 0; i < kept.size(); ++i)
        kept[i] = kept[i] && solution->eval(unrolling.at(candidates[i], frame), true).is_true();
    }
  }
  return kept;
}

std::optional<Breach> breach_induction(const Inquiry& inquiry) {
  Unrolling& unrolling = inquiry.unrolling;
  z3::solver solver = unrolling.solver();
  solver.add(inquiry.known);
  const z3::expr met = unrolling.at(inquiry.target);
  if (!solve_with(solver, met)) return {};
  if (const auto solution = solve_with(solver, unrolling.initial() && met))
    return Breach{unrolling.point(*solution, 0), {}};
  solver.add(!met && unrolling.transition(0) && unrolling.at(inquiry.known && met, 1));
  if (!satisfiable(solver.check())) return {};
  return Breach{unrolling.point(solver.get_model(), 0), unrolling.move(solver.get_model(), 0)};
}

Finding search_bounded(const Inquiry& inquiry, Expr preferred, bool with_induction) {
  Unrolling& unrolling = inquiry.unrolling;
  z3::solver from_start = unrolling.solver();
  z3::solver from_anywhere = unrolling.solver();
  from_start.add(unrolling.initial());
  for (size_t length = 0;; ++length) {
    inquiry.budget.check();
    const z3::expr known = unrolling.at(inquiry.known, length);
    const z3::expr met = unrolling.at(inquiry.target, length);
    if (with_induction) {
      from_anywhere.add(known);
      if (length > 0 && !solve_with(from_anywhere, met)) return {!unrolling.at(inquiry.target), length};
    }
    from_start.add(known);
    if (const auto solution = solve_with(from_start, met)) {
      const auto better =
          preferred == inquiry.target ? std::nullopt : solve_with(from_start, unrolling.at(preferred, length));
      return {.trace = trace_in(unrolling, better.value_or(*solution), length), .shortest = true};
    }
    const z3::expr onward = !met && unrolling.transition(length);
    from_start.add(onward);
    if (with_induction) from_anywhere.add(onward);
  }
}

}  // namespace kr::reach
