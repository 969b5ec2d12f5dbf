// Asking Z3 whether one step keeps one fact, and reading the state from which it does not.
#include <fmt/core.h>

#include "proof/any_size/induction.hpp"

namespace kr::any_size {
namespace {

// In Z3's own units, which unlike time are the same on every run. It comes to a second or two.
constexpr unsigned kEffortForEachQuestion = 3'000'000;
constexpr Int kLargestNumberRead = Int{1} << 46;

// The members of a sort in a model, which may hold terms that are in no universe if nothing constrains them.
Terms universe(const z3::model& model, const Logic::Sort& sort) {
  z3::context& context = model.ctx();
  const Term none = model.eval(sort.none, true);
  Terms members;
  for (unsigned i = 0; i < Z3_model_get_num_sorts(context, model); ++i) {
    if (!z3::eq(z3::sort(context, Z3_model_get_sort(context, model, i)), none.get_sort())) continue;
    for (const Term& element : z3::expr_vector(context, Z3_model_get_sort_universe(context, model, none.get_sort()))) {
      if (!z3::eq(element, none)) members.push_back(element);
    }
  }
  if (members.empty()) members.push_back(model.eval(sort.some, true));
  return members;
}

}  // namespace

z3::solver Induction::solver() {
  z3::solver solver(system_.logic.context, z3::solver::simple());
  solver.set("ctrl_c", false);
  solver.set("rlimit", kEffortForEachQuestion);
  return solver;
}

Term Induction::refutation(const Term& breach, size_t step, const Facts& facts) {
  Term formula = breach;
  for (const size_t fact : facts) formula = both(facts_[fact].assumed.value(), formula);
  if (step != 0) formula = both(system_.typed, formula);
  return both(system_.logic.axioms(formula, system_.steps[step].arguments), formula);
}

Induction::Answer Induction::ask(size_t fact, size_t step, const Facts& facts, int most_members) {
  budget_.check();
  Term formula = breach(fact, step);
  if (formula.is_false()) return {z3::unsat};
  z3::context& context = system_.logic.context;
  z3::expr_vector switches(context);
  std::map<unsigned, size_t> switched;
  for (const size_t used : facts) {
    const std::optional<Term>& assumed = facts_[used].assumed;
    if (step == 0 || !assumed) continue;
    switches.push_back(context.bool_const(fmt::format("fact{}", used).c_str()));
    switched[switches.back().id()] = used;
    formula = formula && z3::implies(switches.back(), *assumed);
  }
  z3::solver asked = solver();
  asked.add(refutation(formula, step, {}));
  for (const Logic::Sort& sort : system_.logic.sorts) {
    const Term member = system_.logic.variable(sort.none.get_sort(), 0);
    Term listed = member == sort.none || member == sort.some;
    for (int i = 1; i < most_members; ++i)
      listed = listed || member == context.constant(fmt::format("member{}", i).c_str(), member.get_sort());
    if (most_members > 0) asked.add(for_all({member}, listed));
  }
  Answer answer{asked.check(switches)};
  budget_.check();
  if (answer.result == z3::sat) answer.obstacle = read(asked.get_model(), step);
  if (answer.result != z3::unsat) return answer;
  for (const Term& used : asked.unsat_core()) answer.core.insert(switched.at(used.id()));
  return answer;
}

Obstacle Induction::read(const z3::model& model, size_t step) {
  Obstacle obstacle;
  obstacle.step = &system_.steps[step];
  std::vector<Terms> members;
  for (const Logic::Sort& sort : system_.logic.sorts) {
    members.push_back(universe(model, sort));
    obstacle.state.sizes.push_back(static_cast<int>(members.back().size()));
  }
  const auto value_of = [&](const Term& term, const Type* type) -> Int {
    const Term value = model.eval(term, true);
    if (value.is_bool()) return value.is_true() ? 1 : 0;
    if (type->symmetric < 0) {
      const core::Range range =
          type->finite_scalar ? type->range : core::Range{-kLargestNumberRead, kLargestNumberRead};
      return std::clamp(numeral(value).value_or(0), range.lo, range.hi);
    }
    const Terms& among = members[type->symmetric];
    const auto found = std::ranges::find_if(among, [&](const Term& member) { return z3::eq(member, value); });
    return found == among.end() ? type->range.lo : found - among.begin();
  };
  for (const Cell& cell : system_.translator.cells) {
    std::vector<core::Expr>& table = obstacle.state.tables.emplace_back();
    for (const Members& keys : choices(cell.leaf.indices, obstacle.state.sizes)) {
      Terms arguments;
      for (size_t i = 0; i < keys.size(); ++i) {
        const int sort = cell.leaf.indices[i]->symmetric;
        arguments.push_back(keys[i] < 0 ? system_.logic.sorts[sort].none : members[sort][keys[i]]);
      }
      table.push_back(obstacle.pool.constant(value_of(substituted(cell.term, cell.holes, arguments), cell.leaf.type)));
    }
  }
  for (size_t i = 0; i < obstacle.step->arguments.size(); ++i)
    obstacle.arguments.push_back(value_of(obstacle.step->arguments[i], obstacle.step->types[i]));
  return obstacle;
}

}  // namespace kr::any_size
