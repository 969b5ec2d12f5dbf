#include "language/evaluate/grounds.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::evaluate {
namespace {

class Grounds {
 public:
  explicit Grounds(Machine& machine) : machine_(machine) {}

  void gather(Node term) {
    if (!term->reads_state || visits_left_-- <= 0) return;
    const Nodes& operands = term->operands;
    const auto is_true = [&](Node each) { return machine_.value(each) != 0; };
    if ((term->op == Op::And || term->op == Op::Or) && is_true(term) == (term->op == Op::Or))
      return gather(*std::ranges::find(operands, term->op == Op::Or, is_true));
    if (term->op == Op::Choose) {
      gather(operands[0]);
      return gather(operands[is_true(operands[0]) ? 1 : 2]);
    }
    for (const Node operand : operands) gather(operand);
    if (term->op == Op::Load) note(*term);
    if (term->op == Op::Exists || term->op == Op::Sum) enter(*term);
  }

  // By variable, cell and column.
  std::map<std::tuple<int, Int, int>, const Column*> cells;

 private:
  void note(const Term& load) {
    const Column& column = *load.column;
    if (column.role != Column::Role::State && column.role != Column::Role::Earlier) return;
    Int cell = 0;
    for (size_t i = 0; i < load.operands.size(); ++i)
      cell += (machine_.value(load.operands[i]) - column.axes[i].lo) * column.axes[i].stride;
    cells[{column.variable, cell, column.id}] = &column;
  }

  // The members that count explain a quantifier. If there are none, all the others do.
  void enter(const Term& loop) {
    Routine& routine = *loop.routine;
    std::vector<Int> arguments(routine.parameters.size());
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = machine_.value(loop.operands[i]);
    const Bound bound(routine.parameters, arguments);
    bool has_any = false;
    machine_.each(routine.search, [&] {
      has_any = true;
      gather(routine.search.condition);
      return loop.op == Op::Sum && visits_left_ > 0;
    });
    if (!has_any) gather_for_all(routine.search, 0);
  }

  void gather_for_all(const Search& search, size_t level) {
    if (level == search.variables.size()) return gather(search.condition);
    const Node variable = search.variables[level];
    for (Int member = variable->range.lo; member <= variable->range.hi && visits_left_-- > 0; ++member) {
      const Scoped bound(variable->value, member);
      gather_for_all(search, level + 1);
    }
  }

  Machine& machine_;
  int visits_left_ = 20'000;
};

}  // namespace

std::string name_of_cell(const compile::Types& types, const Column& column, Int cell) {
  std::string name = column.path[0];
  for (size_t i = 0; i < column.axes.size(); ++i)
    name += "[" + types.spell(column.axes[i].type, column.axes[i].index_at(cell)) + "]" + column.path[i + 1];
  return name;
}

std::string grounds_of(Lowering& lowering, Node term) {
  constexpr size_t kMost = 8;
  Grounds grounds(lowering.machine);
  try {
    grounds.gather(term);
  } catch (const InputError&) {
    return {};  // It has looked at a part that the term's value does not need.
  }
  std::vector<std::string> parts;
  for (const auto& [place, column] : grounds.cells) {
    if (parts.size() + 1 == kMost && grounds.cells.size() > kMost)
      return fmt::format("{}, and {} more", join(parts), grounds.cells.size() - parts.size());
    const Int cell = std::get<1>(place);
    const std::string name = name_of_cell(lowering.types, *column, cell);
    parts.push_back(fmt::format("{} = {}", column->role == Column::Role::Earlier ? "old(" + name + ")" : name,
                                lowering.types.spell(column->type, column->at(cell))));
  }
  return join(parts);
}

}  // namespace kr::evaluate
