#include "check/smt/solver.hpp"

#include "check/smt/diagram.hpp"
#include "check/smt/guarded.hpp"
#include "check/smt/readings.hpp"
#include "check/smt/timestamps.hpp"

namespace kr::smt {
namespace {

using core::Op;

// In Z3's own units of work, so that it does not depend on the machine. About a second.
constexpr unsigned kEffortPerQuery = 5'000'000;

z3::check_result ask(Encoding& encoding, const z3::expr& formula) {
  z3::solver solver = encoding.solver();
  solver.set("rlimit", kEffortPerQuery);
  solver.add(formula);
  return solver.check();
}

}  // namespace

Solver::Solver(const core::Model& model, Budget& budget)
    : model_(model), budget_(budget), encoding_(std::make_unique<Encoding>(model)) {}

Solver::~Solver() = default;

template <class Work>
auto Solver::guarded(Work work) {
  return smt::guarded(encoding_->context, budget_, work);
}

bool Solver::follows(const core::Run& run) {
  return guarded([&] {
    if (run.states.size() != run.actions.size() + 1 || run.states[0] != model_.initial.at(run.initial)) return false;
    Readings readings(*encoding_, run);
    for (size_t i = 0; i < run.actions.size(); ++i) {
      const core::Action& action = model_.actions.at(run.actions[i]);
      core::State expected = run.states[i];
      if (readings.at(i, action.fires) != 0) {
        for (const auto& [slot, value] : action.updates) expected[slot] = readings.at(i, value);
      } else if (i + 1 < run.actions.size() || readings.at(i, action.guard) == 0) {
        return false;
      }
      if (expected != run.states[i + 1]) return false;
    }
    return true;
  });
}

bool Solver::true_at_end(core::Expr condition, const core::Run& run) {
  return guarded([&] { return encoding_->value(encoding_->valuation(run.last(), run.before_last()), condition) != 0; });
}

std::vector<std::vector<core::Int>> Solver::values(const std::vector<core::Expr>& exprs, const core::Run& run) {
  return guarded([&] {
    Readings readings(*encoding_, run);
    std::vector<std::vector<core::Int>> table(exprs.size());
    for (size_t state = 0; state < run.states.size(); ++state) {
      for (size_t i = 0; i < exprs.size(); ++i) table[i].push_back(readings.at(state, exprs[i]));
    }
    return table;
  });
}

std::vector<bool> Solver::true_across(core::Expr condition, const core::Run& run) {
  return guarded([&] {
    std::vector<bool> truths(run.actions.size(), true);
    for (size_t i = 0; i < truths.size() && condition != core::kTrue; ++i)
      truths[i] = encoding_->value(encoding_->valuation(run.states[i + 1], run.states[i]), condition) != 0;
    return truths;
  });
}

Schedule Solver::schedule(const core::Run& run, const std::vector<int>& clocked, const std::vector<int>& spare_first,
                          Times times) {
  return guarded([&] { return fit_timestamps(*encoding_, model_, run, clocked, spare_first, times); });
}

// Z3 may give up on the whole table, as it does on products of variables. It can always evaluate one row.
bool Solver::true_in_all(core::Expr condition, const core::Valuations& table) {
  return guarded([&] {
    const z3::check_result result =
        ask(*encoding_, describe(*encoding_, model_.pool, table, budget_) && !encoding_->truth(condition));
    if (result != z3::unknown) return result == z3::unsat;
    auto value = table.values.begin();
    for (size_t row = 0; row < table.rows; ++row) {
      budget_.check();
      z3::model valuation(encoding_->context);
      for (const core::Expr leaf : table.columns)
        encoding_->assign(valuation, model_.pool[leaf].slot, model_.pool[leaf].op, *value++);
      if (encoding_->value(valuation, condition) == 0) return false;
    }
    return true;
  });
}

bool Solver::is_valid(core::Expr condition) {
  return guarded([&] {
    Encoding& encoding = *encoding_;
    z3::expr_vector facts(encoding.context);
    for (const Op when : {Op::Slot, Op::Old}) {
      for (const int slot : model_.pool.reads(std::vector{condition}, when))
        facts.push_back(encoding.between(encoding.variable(slot, when), model_.slots[slot].range));
    }
    return ask(encoding, !encoding.truth(condition) && z3::mk_and(facts)) == z3::unsat;
  });
}

bool Solver::preserves(const core::Action& action, core::Expr condition) {
  return guarded([&] {
    Encoding& encoding = *encoding_;
    std::vector<core::Expr> involved{condition, action.fires};
    z3::expr_vector names(encoding.context);
    z3::expr_vector values(encoding.context);
    for (const auto& [slot, value] : action.updates) {
      names.push_back(encoding.variable(slot));
      values.push_back(encoding.number(value));
      involved.push_back(value);
    }
    z3::expr_vector facts(encoding.context);
    for (const Op when : {Op::Slot, Op::Old}) {
      for (const int slot : model_.pool.reads(involved, when)) {
        facts.push_back(encoding.between(encoding.variable(slot), model_.slots[slot].range));
        if (when == Op::Slot) continue;
        names.push_back(encoding.variable(slot, Op::Old));
        values.push_back(encoding.variable(slot));
      }
    }
    const z3::expr broken =
        (encoding.truth(action.fires) && !encoding.truth(condition).substitute(names, values)).simplify();
    return broken.is_false() || ask(encoding, broken && z3::mk_and(facts)) == z3::unsat;
  });
}

}  // namespace kr::smt
