#include <set>

#include "proof/reach/methods.hpp"

namespace kr::reach {
namespace {

// The points of Spacer's refutation, in order. Each is the conclusion of a step whose premises hold the one before.
std::vector<z3::expr> facts_in(const z3::expr& refutation, const z3::func_decl& reached) {
  std::vector<z3::expr> facts;
  std::set<unsigned> seen;
  for (std::vector<z3::expr> pending{refutation}; !pending.empty();) {
    const z3::expr step = pending.back();
    pending.pop_back();
    if (!step.is_app() || step.num_args() == 0 || !seen.insert(step.id()).second) continue;
    const z3::expr conclusion = step.arg(step.num_args() - 1);
    const bool repeated = !facts.empty() && z3::eq(facts.back(), conclusion);
    if (conclusion.is_app() && z3::eq(conclusion.decl(), reached) && !repeated) facts.push_back(conclusion);
    for (unsigned i = 0; i + 1 < step.num_args(); ++i) pending.push_back(step.arg(i));
  }
  return {facts.rbegin(), facts.rend()};
}

// Finds the moves between the points, which also checks that they are a run.
Trace trace_through(const Inquiry& inquiry, const std::vector<z3::expr>& facts) {
  Unrolling& unrolling = inquiry.unrolling;
  z3::solver solver = unrolling.solver();
  const auto solve = [&](const z3::expr& formula, std::initializer_list<size_t> points) {
    inquiry.budget.check();
    solver.push();
    solver.add(formula);
    size_t frame = 0;
    for (const size_t point : points) {
      const z3::expr_vector& constants = unrolling.constants(frame++);
      for (int i = 0; i < static_cast<int>(constants.size()); ++i) solver.add(constants[i] == facts[point].arg(i));
    }
    if (!satisfiable(solver.check())) throw Stopped("Spacer's answer is not a run");
    z3::model solution = solver.get_model();
    solver.pop();
    return solution;
  };
  if (facts.empty()) throw Stopped("Spacer's answer has no run");
  Trace trace{unrolling.point(solve(unrolling.initial(), {0}), 0)};
  for (size_t i = 1; i < facts.size(); ++i) {
    const z3::model solution = solve(unrolling.transition(0), {i - 1, i});
    trace.steps.push_back({unrolling.move(solution, 0), unrolling.point(solution, 0).back()});
  }
  solve(unrolling.at(inquiry.target), {facts.size() - 1});
  return trace;
}

}  // namespace

Finding ask_spacer(const Inquiry& inquiry) {
  Unrolling& unrolling = inquiry.unrolling;
  z3::context& context = unrolling.context();
  z3::fixedpoint& spacer = unrolling.fixedpoint();
  z3::params parameters(context);
  parameters.set("engine", "spacer");
  parameters.set("ctrl_c", false);
  // These would answer about some other relation than ours.
  for (const char* rewriting : {"xform.slice", "xform.inline_linear", "xform.inline_eager"})
    parameters.set(rewriting, false);
  spacer.set(parameters);

  const z3::expr_vector& now = unrolling.constants(0);
  const z3::expr_vector& next = unrolling.constants(1);
  z3::sort_vector sorts(context);
  z3::expr_vector all = unrolling.list();
  for (int i = 0; i < static_cast<int>(now.size()); ++i) {
    sorts.push_back(now[i].get_sort());
    all.push_back(now[i]);
    if (!z3::eq(now[i], next[i])) all.push_back(next[i]);
  }
  for (const z3::expr& choice : unrolling.choices(0)) all.push_back(choice);
  z3::func_decl reached = context.function("reached", sorts, context.bool_sort());
  z3::func_decl violated = context.function("violated", 0, nullptr, context.bool_sort());
  spacer.register_relation(reached);
  spacer.register_relation(violated);
  const auto add_rule = [&](const char* name, const z3::expr& body, const z3::expr& head) {
    z3::expr rule = z3::forall(all, z3::implies(body, head));
    spacer.add_rule(rule, context.str_symbol(name));
  };
  add_rule("start", unrolling.initial(), reached(now));
  add_rule("step", reached(now) && inquiry.known && unrolling.transition(0), reached(next));
  add_rule("end", reached(now) && inquiry.known && unrolling.at(inquiry.target), violated());

  z3::expr query = violated();
  if (satisfiable(spacer.query(query)))
    return {.trace = trace_through(inquiry, facts_in(spacer.get_answer(), reached))};
  return {spacer.get_cover_delta(-1, reached).substitute(now) && !unrolling.at(inquiry.target)};
}

}  // namespace kr::reach
