// The encoding for any size is a second reading of the language. Before a proof is believed, Z3 compares the two at one
// size, over every state and not only the reachable ones.
#include "check/smt/encoding.hpp"
#include "check/smt/guarded.hpp"
#include "proof/any_size/instance.hpp"

namespace kr::any_size {
namespace {

using core::Expr;

struct Doubt {
  Expr when;
  std::string about;
};

Expr any_of(core::Pool& pool, const std::vector<core::Remark>& errors) {
  Expr some = core::kFalse;
  for (const core::Remark& error : errors) some = pool.either(some, error.when);
  return some;
}

[[noreturn]] void disagree(const std::string& about) {
  throw InternalError("the encoding for any size and the core form disagree about " + about);
}

void dispel(const core::Model& model, Expr assumed, const std::vector<Doubt>& doubts, Budget& budget) {
  smt::Encoding encoding(model);
  smt::guarded(encoding.context, budget, [&] {
    z3::solver solver = encoding.solver();
    for (int slot = 0; slot < std::ssize(model.slots); ++slot)
      solver.add(encoding.between(encoding.variable(slot), model.slots[slot].range));
    solver.add(encoding.truth(assumed));
    for (const auto& [when, about] : doubts) {
      if (when == core::kFalse) continue;
      solver.push();
      solver.add(encoding.truth(when));
      const z3::check_result answer = solver.check();
      budget.check();
      if (answer == z3::unknown) throw Stopped("Z3 could not compare the two encodings of " + about);
      if (answer == z3::sat) disagree(about);
      solver.pop();
    }
    return true;
  });
}

Expr differences(core::Pool& pool, const Structure& a, const Structure& b, const core::Rewriter& rewrite_b) {
  Expr differs = core::kFalse;
  for (size_t cell = 0; cell < a.tables.size(); ++cell) {
    for (size_t i = 0; i < a.tables[cell].size(); ++i)
      differs = pool.either(differs, pool.negate(pool.equal(a.tables[cell][i], rewrite_b(b.tables[cell][i]))));
  }
  return differs;
}

std::vector<Members> bindings(const Step& step, const Sizes& sizes) {
  std::vector<Members> all{{}};
  for (const Type* type : step.types) {
    const Int last = type->symmetric >= 0 ? sizes[type->symmetric] - 1 : type->range.hi;
    for (const Members& shorter : std::exchange(all, {})) {
      for (Int value = type->range.lo; value <= last; ++value) {
        all.push_back(shorter);
        all.back().push_back(value);
      }
    }
  }
  return all;
}

}  // namespace

void Instance::confirm_start(Budget& budget) {
  core::Pool& pool = model.pool;
  Grounder ground(system_, structure, pool);
  const Step& start = system_.steps[0];
  std::set<std::vector<std::vector<Expr>>> encoded;
  for (const Members& binding : bindings(start, structure.sizes)) {
    budget.check();
    if (ground(start.fails, start.arguments, binding) == core::kTrue) return;  // No proof gets past this.
    if (ground(start.fires, start.arguments, binding) == core::kTrue)
      encoded.insert(ground.tabulate(start.next, start.arguments, binding).tables);
  }
  const Expr typed = ground(system_.typed);
  for (const core::State& state : model.initial) {
    const core::Evaluator value_of = core::evaluator(pool, state);
    std::vector<std::vector<Expr>> tables = structure.tables;
    for (std::vector<Expr>& table : tables) {
      for (Expr& entry : table) entry = pool.constant(value_of(entry));
    }
    if (!encoded.contains(tables) || value_of(typed) == 0) disagree("the start");
  }
}

Expr Instance::assumptions() { return Grounder(system_, structure, model.pool)(system_.typed); }

void Instance::confirm_steps(Budget& budget) {
  confirm_start(budget);
  core::Pool& pool = model.pool;
  Grounder ground(system_, structure, pool);
  const Expr typed = assumptions();
  const Expr broken = any_of(pool, model.errors);
  Expr guard_fails = core::kFalse;
  std::vector<Doubt> doubts;
  for (const core::Action& action : model.actions) {
    budget.check();
    const auto step = std::ranges::find(system_.steps, action.declared, &Step::declared);
    if (step == system_.steps.end()) {
      doubts.push_back({action.guard, action.id});
      continue;
    }
    const auto instantiate = [&](const Term& term) { return ground(term, step->arguments, action.binding); };
    const core::Rewriter after = model.across(action);
    const Expr elsewhere =
        differences(pool, ground.tabulate(step->next, step->arguments, action.binding), structure, after);
    const Expr follows = pool.both(pool.both(instantiate(step->fires), after(typed)), pool.negate(elsewhere));
    const Expr missed = pool.either(pool.both(action.guard, any_of(pool, action.errors)),
                                    pool.both(action.fires, pool.negate(follows)));
    const Expr unexcused = pool.negate(pool.either(broken, instantiate(step->fails)));
    doubts.push_back({pool.either(pool.negate(instantiate(step->domain)), pool.both(unexcused, missed)), action.id});
    const auto differs = [&](Expr ours, const Term& theirs) {
      return pool.negate(pool.equal(ours, instantiate(theirs)));
    };
    const Expr rebounded =
        pool.either(differs(action.after, step->timing.after), differs(action.within, step->timing.within));
    const Expr retimed = pool.either(differs(action.guard, step->timing.guard), pool.both(action.guard, rebounded));
    doubts.push_back({pool.both(unexcused, retimed), "the timing of " + action.id});
    guard_fails = pool.either(guard_fails, instantiate(step->guard_fails));
  }
  doubts.push_back({pool.both(broken, pool.negate(guard_fails)), "the errors in guards"});
  dispel(model, typed, doubts, budget);
}

void Instance::confirm_invariant(const Symbol& invariant, Budget& budget) {
  core::Pool& pool = model.pool;
  const core::Property& property = *std::ranges::find(model.properties, invariant.name(), &core::Property::name);
  Expr wrong = any_of(pool, property.errors);
  for (const core::Property::Case& each : property.cases) wrong = pool.either(wrong, pool.negate(each.condition));
  Grounder ground(system_, structure, pool);
  std::vector<Doubt> doubts;
  if (!property.of_steps)
    doubts.push_back({pool.both(wrong, ground(system_.holds(invariant, system_.state))), property.name});
  for (size_t i = 1; i < system_.steps.size() && property.of_steps; ++i) {
    const Step& step = system_.steps[i];
    const Term kept = both(step.fires, system_.holds(invariant, step.next));
    for (const core::Action& action : model.actions) {
      if (action.declared != step.declared) continue;
      const Expr breaks = pool.both(action.fires, model.across(action)(wrong));
      doubts.push_back({pool.both(breaks, ground(kept, step.arguments, action.binding)), property.name});
    }
  }
  dispel(model, pool.both(assumptions(), pool.negate(any_of(pool, model.errors))), doubts, budget);
}

}  // namespace kr::any_size
