#include "proof/reach/unrolling.hpp"

#include <fmt/core.h>

#include <bit>
#include <set>

#include "base/budget.hpp"

namespace kr::reach {
namespace {

// Fit to stand between the bars of an SMT-LIB symbol, and unlike any other.
std::string symbol_for(std::string name, std::set<std::string>& taken) {
  std::ranges::replace_if(
      name, [](char letter) { return letter < ' ' || letter > '~' || letter == '|' || letter == '\\'; }, '?');
  while (!taken.insert(name).second) name += '\'';
  return name;
}

z3::expr_vector joined(std::initializer_list<z3::expr_vector> lists) {
  z3::expr_vector all(lists.begin()->ctx());
  for (const z3::expr_vector& list : lists) {
    for (const z3::expr& term : list) all.push_back(term);
  }
  return all;
}

}  // namespace

bool satisfiable(z3::check_result result) {
  if (result == z3::unknown) throw Stopped("Z3 found no answer");
  return result == z3::sat;
}

Unrolling::Unrolling(const System& source) : system(source), encoding_(source.model), leaves_(encoding_.context) {
  std::set<std::string> taken;
  for (const Variable& variable : system.variables) {
    names_.push_back(symbol_for(variable.name, taken));
    const bool unknown = variable.kind == Variable::Kind::Unknown;
    leaves_.push_back(unknown ? encoding_.unknown(variable.index) : encoding_.number(variable.leaf));
  }
  leaves_.push_back(encoding_.number(system.delay));
  for (const Move& move : system.moves)
    names_.push_back(symbol_for("takes " + system.model.actions[move.action].id, taken));
}

z3::solver Unrolling::solver() {
  constexpr unsigned kPlainSimplex = 2;
  z3::solver solver = encoding_.solver();
  if (expects_clauses_) {
    solver.set("relevancy", 0U);
    solver.set("arith.solver", kPlainSimplex);
  }
  return solver;
}

// The suffix also keeps a name such as "abs" from being one of the solver's own.
Unrolling::Frame& Unrolling::frame(size_t index) {
  while (frames_.size() <= index) {
    const auto symbol = [&, number = frames_.size()](std::string_view name) {
      return fmt::format("{}@{}", name, number);
    };
    Frame next{list(), list(), list()};
    auto name = names_.begin();
    for (const Variable& variable : system.variables) {
      const std::string text = variable.kind == Variable::Kind::Unknown ? *name + "@always" : symbol(*name);
      const z3::expr constant = variable.flag ? context().bool_const(text.c_str()) : context().int_const(text.c_str());
      next.constants.push_back(constant);
      next.values.push_back(variable.flag ? z3::ite(constant, context().int_val(1), context().int_val(0)) : constant);
      ++name;
    }
    next.choices.push_back(context().int_const(symbol("time spent").c_str()));
    next.values.push_back(next.choices[0]);
    for (; name != names_.end(); ++name) next.choices.push_back(context().bool_const(symbol(*name).c_str()));
    for (size_t bit = 0; bit < std::bit_width(system.moves.size()); ++bit)
      next.choices.push_back(context().bool_const(symbol(fmt::format("step bit {}", bit)).c_str()));
    frames_.push_back(next);
  }
  return frames_[index];
}

z3::expr Unrolling::value(size_t variable) { return frame(0).values[static_cast<int>(variable)]; }

z3::expr Unrolling::number(Expr expr) { return encoding_.number(expr).substitute(leaves_, frame(0).values); }

z3::expr Unrolling::at(Expr condition, size_t frame) {
  auto known = conditions_.find(condition);
  if (known == conditions_.end()) {
    const z3::expr formula = encoding_.truth(condition).substitute(leaves_, this->frame(0).values);
    known = conditions_.emplace(condition, formula.simplify()).first;
  }
  return at(known->second, frame);
}

z3::expr Unrolling::at(const z3::expr& formula, size_t frame) {
  const bool foreign = &formula.ctx() != &context();
  z3::expr own = foreign ? z3::to_expr(context(), Z3_translate(formula.ctx(), formula, context())) : formula;
  return frame == 0 ? own : own.substitute(constants(0), constants(frame));
}

z3::expr Unrolling::in_range() {
  z3::expr_vector all = list();
  for (const auto& [variable, range] : system.bounds) all.push_back(encoding_.between(value(variable), range));
  for (size_t i = 0; i < system.variables.size(); ++i) {
    if (system.variables[i].kind == Variable::Kind::Clock) all.push_back(value(i) >= 0);
  }
  all.push_back(at(system.assumption));
  all.push_back(at(system.punctual));
  return z3::mk_and(all).simplify();
}

z3::expr Unrolling::initial() {
  z3::expr_vector any = list();
  for (const std::vector<Expr>& start : system.starts) {
    z3::expr_vector all = list();
    for (size_t i = 0; i < start.size(); ++i) {
      const bool unknown = system.variables[i].kind == Variable::Kind::Unknown;
      all.push_back(unknown ? encoding_.between(value(i), system.bounds[i].range) : value(i) == number(start[i]));
    }
    all.push_back(context().bool_val(true));
    any.push_back(z3::mk_and(all));
  }
  return (z3::mk_or(any) && at(system.assumption)).simplify();
}

z3::expr Unrolling::may_wait() { return choices(0)[0] >= 0 && at(system.in_time); }

// Each move that is taken spells out its own number, so no two can be.
z3::expr Unrolling::first_transition() {
  const z3::expr_vector& chosen = choices(0);
  const z3::expr_vector& next = frame(1).values;
  const int first_bit = 1 + static_cast<int>(system.moves.size());
  std::vector<z3::expr_vector> kept;
  for (size_t i = 0; i < system.variables.size(); ++i) {
    kept.push_back(list());
    kept.back().push_back(next[static_cast<int>(i)] == encoding_.number(system.variables[i].idle));
  }
  z3::expr_vector all = list();
  z3::expr_vector any = list();
  any.push_back(context().bool_val(false));
  for (int index = 0; index < std::ssize(system.moves); ++index) {
    const z3::expr taken = chosen[1 + index];
    z3::expr_vector effects = list();
    effects.push_back(encoding_.truth(system.moves[index].enabled));
    for (const auto& [variable, written] : system.moves[index].writes) {
      effects.push_back(next[static_cast<int>(variable)] == encoding_.number(written));
      kept[variable].push_back(taken);
    }
    for (int bit = first_bit; bit < static_cast<int>(chosen.size()); ++bit)
      effects.push_back(((index >> (bit - first_bit)) & 1) != 0 ? chosen[bit] : !chosen[bit]);
    all.push_back(z3::implies(taken, z3::mk_and(effects)));
    any.push_back(taken);
  }
  for (size_t i = system.model.unknowns.size(); i < kept.size(); ++i) all.push_back(z3::mk_or(kept[i]));
  all.push_back(z3::mk_or(any));
  all.push_back(may_wait());
  return z3::mk_and(all).substitute(leaves_, frame(0).values).simplify();
}

z3::expr Unrolling::transition(size_t from) {
  if (!transition_) transition_.emplace(first_transition());
  if (from == 0) return *transition_;
  return transition_->substitute(joined({constants(0), choices(0), constants(1)}),
                                 joined({constants(from), choices(from), constants(from + 1)}));
}

Point Unrolling::point(const z3::model& solution, size_t index) {
  Point values;
  for (const z3::expr& term : frame(index).values) values.push_back(solution.eval(term, true).get_numeral_int64());
  return values;
}

size_t Unrolling::move(const z3::model& solution, size_t from) {
  int index = 0;
  while (!solution.eval(choices(from)[1 + index], true).is_true()) ++index;
  return index;
}

}  // namespace kr::reach
