#include "language/evaluate/plan.hpp"

namespace kr::evaluate {
namespace {

using Way = Plan::Kind;

Node without_checks(Node term) {
  while (term->op == Op::Check || term->op == Op::Require) term = term->operands[0];
  return term;
}

Plan meet(std::vector<Plan> parts) {
  std::erase_if(parts, [](const Plan& part) { return part.kind == Way::All; });
  if (parts.size() <= 1) return parts.empty() ? Plan{} : std::move(parts[0]);
  std::ranges::stable_sort(parts, {}, &Plan::effort);
  const int effort = std::max(parts[0].effort, 2);
  return {.kind = Way::Meet, .parts = std::move(parts), .effort = effort};
}

Plan join(std::vector<Plan> parts) {
  int effort = 0;
  for (const Plan& part : parts) {
    if (part.kind == Way::All) return {};
    effort = std::max(effort, part.effort);
  }
  return {.kind = Way::Join, .parts = std::move(parts), .effort = effort};
}

}  // namespace

bool Planner::Target::is_known(Node term) const {
  return std::ranges::none_of(unbound, [&](Node other) { return term->mentions(other); });
}

bool Planner::Target::alone_decides(Node term) const {
  return term->free.size() == 1 && term->free[0] == variable && term->scratch == kNoScratch;
}

// A part of a condition gets no index if it is costly, since the rest may be there to keep it from being evaluated.
const Plan* Planner::plan(const Search& search, size_t level) {
  const Target target{search.variables[level],
                      {search.variables.begin() + static_cast<Int>(level), search.variables.end()}};
  const Node condition = search.condition;
  if (!target.alone_decides(condition)) return &plans_.emplace_back(where(condition, true, target));
  // To decide a constant, the first value that will do is enough.
  return &plans_.emplace_back(condition->is_static() ? Plan{} : lookup(condition, terms_.truth(true), target));
}

Plan Planner::where(Node term, bool truth, const Target& target) {
  term = without_checks(term);
  if (term->op == Op::Not) return where(term->operands[0], !truth, target);
  if (term->op == Op::Constant) return term->is(0) == truth ? join({}) : Plan{};
  if (target.is_known(term))
    return {.kind = Way::Test, .term = truth ? term : terms_.negate(term), .effort = term->costly ? kLaborious + 1 : 0};
  if (target.alone_decides(term) && !term->costly) return lookup(term, terms_.truth(truth), target);
  Plan plan = by_form(term, truth, target);
  const bool is_all_but_one =
      term->op == Op::Equal && std::ranges::find(term->operands, target.variable) != term->operands.end();
  if (plan.kind != Way::All || is_all_but_one) return plan;
  return filter(truth ? term : terms_.negate(term), target);
}

Plan Planner::by_form(Node term, bool truth, const Target& target) {
  const Nodes& operands = term->operands;
  switch (term->op) {
    case Op::And:
    case Op::Or: {
      if ((term->op == Op::And) == truth) return conjunction(term, truth, target);
      std::vector<Plan> parts;
      for (const Node operand : operands) parts.push_back(where(operand, truth, target));
      return join(std::move(parts));
    }
    case Op::Choose:
      return join({meet({where(operands[0], true, target), where(operands[1], truth, target)}),
                   meet({where(operands[0], false, target), where(operands[2], truth, target)})});
    case Op::Equal: {
      Node a = without_checks(operands[0]);
      Node b = without_checks(operands[1]);
      if (target.is_known(a)) std::swap(a, b);
      return truth ? equality(a, b, target) : difference(a, b, target);
    }
    case Op::Load: return term->column->first == (truth ? 0 : 1) ? line(term, target) : Plan{};
    default: return {};
  }
}

Plan Planner::conjunction(Node term, bool truth, const Target& target) {
  std::vector<Plan> parts;
  Nodes own;
  for (const Node operand : term->operands) {
    if (target.alone_decides(operand) && !operand->costly) {
      own.push_back(truth ? operand : terms_.negate(operand));
    } else {
      parts.push_back(where(operand, truth, target));
    }
  }
  if (!own.empty()) parts.push_back(lookup(terms_.all(own), terms_.truth(true), target));
  return meet(std::move(parts));
}

Plan Planner::equality(Node a, Node b, const Target& target) {
  if (!target.is_known(b)) return {};
  if (a == target.variable) return {.kind = Way::One, .term = b, .effort = b->costly ? kLaborious : 1};
  if (target.alone_decides(a) && !a->costly) return lookup(a, b, target);
  if (a->op == Op::Choose) {
    const Nodes& arms = a->operands;
    return where(terms_.choose(arms[0], terms_.equal(arms[1], b), terms_.equal(arms[2], b)), true, target);
  }
  if (a->op != Op::Load) return {};
  return join({where(terms_.equal(b, terms_.constant(a->column->first)), true, target), line(a, target)});
}

// Two values that differ cannot both be a first value, and most of a large array is.
Plan Planner::difference(Node a, Node b, const Target& target) {
  if (b->op == Op::Constant && a->op == Op::Choose) {
    const Nodes& arms = a->operands;
    return where(terms_.choose(arms[0], terms_.equal(arms[1], b), terms_.equal(arms[2], b)), false, target);
  }
  if (b->op == Op::Constant) return a->op == Op::Load && b->is(a->column->first) ? line(a, target) : Plan{};
  const auto is_stored = [](Node term) { return term->op == Op::Load && term->column->role != Column::Role::Table; };
  if (!is_stored(a)) std::swap(a, b);
  if (!is_stored(a)) return {};
  const Node first = terms_.constant(a->column->first);
  return join({where(terms_.equal(a, first), false, target), where(terms_.equal(b, first), false, target)});
}

// Terms that differ only in their variable share an index.
Plan Planner::lookup(Node term, Node key, const Target& target) {
  const Range range = target.variable->range;
  Node& standard = standard_variables_[{range.lo, range.hi}];
  if (standard == nullptr) standard = terms_.variable(range);
  term = terms_.substitute(term, {{target.variable, standard}});
  Index& index = indexes_.try_emplace({standard, term}, Index{standard, term}).first->second;
  const int effort = key->op == Op::Constant ? 3 : 2;
  return {.kind = Way::Lookup, .term = key, .index = &index, .effort = key->costly ? kLaborious : effort};
}

Plan Planner::filter(Node term, const Target& target) {
  Nodes others = term->free;
  std::erase(others, target.variable);
  const bool ready = std::ranges::all_of(others, [&](Node other) { return target.is_known(other); });
  if (!term->is_static() || !ready || !choices_of(others)) return {};
  Filter& made = filters_.emplace_back(Filter{std::move(others)});
  return {.kind = Way::Filter, .term = term, .filter = &made, .effort = kLaborious};
}

Plan Planner::line(Node load, const Target& target) {
  const Nodes& indices = load->operands;
  const auto unknown = [&](Node index) { return !target.is_known(index); };
  const auto along = std::ranges::find_if(indices, unknown);
  if (std::ranges::count_if(indices, unknown) != 1 || without_checks(*along) != target.variable) return {};
  return {.kind = Way::Line, .term = load, .axis = static_cast<size_t>(along - indices.begin()), .effort = 2};
}

}  // namespace kr::evaluate
