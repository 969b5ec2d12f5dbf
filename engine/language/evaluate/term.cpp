#include "language/evaluate/term.hpp"

namespace kr::evaluate {
namespace {

constexpr Range kTruths{0, 1};

bool is_truth(Node term) { return kTruths.covers(term->range); }

void add_variables(Nodes& variables, const Nodes& more) {
  for (const Node variable : more) {
    const auto place = std::ranges::lower_bound(variables, variable->id, {}, &Term::id);
    if (place == variables.end() || *place != variable) variables.insert(place, variable);
  }
}

Range range_of_result(Op op, Range a, Range b) {
  if (op == Op::Div || op == Op::Mod) {
    const Int most = std::max(-a.lo, a.hi);
    return {a.lo >= 0 && b.lo >= 0 ? 0 : -most, most};
  }
  const auto [lo, hi] = std::minmax(
      {calculate(op, a.lo, b.lo), calculate(op, a.lo, b.hi), calculate(op, a.hi, b.lo), calculate(op, a.hi, b.hi)});
  return {lo, hi};
}

void absorb(Routine& routine, Node term, Terms::Age own) {
  if (term == nullptr) return;
  add_variables(routine.parameters, term->free);
  routine.reads_state = routine.reads_state || term->reads_state;
  routine.may_fail = routine.may_fail || term->may_fail;
  if (term->scratch < own.scratch) routine.scratch = std::min(routine.scratch, term->scratch);
}

void absorb(Routine& routine, const Block& block, Terms::Age own) {
  for (const Statement& statement : block) {
    absorb(routine, statement.term, own);
    for (const Copy& copy : statement.copies) {
      absorb(routine, copy.target, own);
      absorb(routine, copy.value, own);
    }
    absorb(routine, statement.body, own);
    absorb(routine, statement.otherwise, own);
  }
}

void give_memos(Routine& routine) {
  const std::optional<Int> choices = choices_of(routine.parameters);
  if (choices && routine.scratch == kNoScratch) routine.memos.emplace(*choices);
}

}  // namespace

std::optional<Int> choices_of(const Nodes& variables) {
  Int choices = 1;
  for (const Node variable : variables) {
    if (variable->range.span() >= core::kLargestInt) return {};
    if (__builtin_mul_overflow(choices, size_of(variable->range), &choices)) return {};
  }
  return choices;
}

// The compiler has shown that no number passes kLargestInt, but the ranges here are looser than its own.
Int calculate(Op op, Int a, Int b) {
  const auto bounded = [](__int128 exact) {
    return static_cast<Int>(std::clamp<__int128>(exact, -core::kLargestInt, core::kLargestInt));
  };
  switch (op) {
    case Op::Add: return bounded(__int128{a} + b);
    case Op::Sub: return bounded(__int128{a} - b);
    case Op::Mul: return bounded(__int128{a} * b);
    case Op::Div: return b == 0 ? 0 : a / b;
    case Op::Mod: return b == 0 ? 0 : a % b;
    case Op::Min: return std::min(a, b);
    default: return std::max(a, b);
  }
}

size_t Terms::Hash::operator()(Node term) const {
  constexpr size_t kPrime = 0x100000001b3;
  size_t hash =
      static_cast<size_t>(term->op) + std::hash<const void*>()(term->column) + std::hash<const void*>()(term->routine);
  for (const Node operand : term->operands) hash = (hash ^ static_cast<size_t>(operand->id)) * kPrime;
  return hash;
}

bool Terms::Same::operator()(Node a, Node b) const {
  return a->op == b->op && a->operands == b->operands && a->column == b->column && a->routine == b->routine &&
         a->hazard == b->hazard && a->range == b->range;
}

Node Terms::make(Term term) {
  if (const auto known = known_.find(&term); known != known_.end()) {
    const auto folded = folded_.find(*known);
    return folded == folded_.end() ? *known : folded->second;
  }
  if (const Routine* routine = term.routine) {
    term.reads_state = term.costly = routine->reads_state;
    term.may_fail = routine->may_fail;
    term.scratch = routine->scratch;
  }
  for (const Node operand : term.operands) {
    term.reads_state = term.reads_state || operand->reads_state;
    term.may_fail = term.may_fail || operand->may_fail;
    term.costly = term.costly || operand->costly;
    term.scratch = std::min(term.scratch, operand->scratch);
    add_variables(term.free, operand->free);
  }
  if (term.range.single() && !term.may_fail && (term.column == nullptr || term.column->role == Column::Role::Table))
    return constant(term.range.lo);
  term.id = next_id();
  const Node made = &terms_.emplace_back(std::move(term));
  known_.insert(made);
  if (!made->is_static() || !made->free.empty()) return made;
  const std::optional<Int> value = value_of_(made);
  return value ? folded_[made] = constant(*value) : made;
}

Node Terms::constant(Int value) {
  Node& known = constants_[value];
  if (known == nullptr)
    known = &terms_.emplace_back(Term{.op = Op::Constant, .value = value, .range = {value, value}, .id = next_id()});
  return known;
}

Node Terms::variable(Range range) {
  if (range.single()) return constant(range.lo);
  Term& made = terms_.emplace_back(Term{.op = Op::Variable, .value = range.lo, .range = range, .id = next_id()});
  made.free = {&made};
  return &made;
}

Node Terms::load(Column& column, Nodes indices) {
  if (column.fill) std::exchange(column.fill, {})(column);
  return make({.op = Op::Load,
               .reads_state = column.changes(),
               .operands = std::move(indices),
               .column = &column,
               .range = column.range,
               .scratch = column.role == Column::Role::Scratch ? column.variable : kNoScratch});
}

Node Terms::negate(Node a) {
  if (a->op == Op::Constant) return truth(a->value == 0);
  return a->op == Op::Not ? a->operands[0] : make({.op = Op::Not, .operands = {a}, .range = kTruths});
}

Node Terms::junction(Op op, const Nodes& operands) {
  const Int decisive = op == Op::And ? 0 : 1;
  Nodes kept;
  for (const Node operand : operands) {
    for (const Node part : operand->op == op ? operand->operands : Nodes{operand}) {
      if (part->is(decisive)) return part;
      if (part->op != Op::Constant && std::ranges::find(kept, part) == kept.end()) kept.push_back(part);
    }
  }
  if (kept.empty()) return constant(1 - decisive);
  return kept.size() == 1 ? kept[0] : make({.op = op, .operands = std::move(kept), .range = kTruths});
}

Node Terms::equal(Node a, Node b) {
  if (a->op == Op::Constant || (b->op != Op::Constant && b->id < a->id)) std::swap(a, b);
  const bool safe = !a->may_fail && !b->may_fail;
  if (safe && a == b) return truth(true);
  if (safe && (a->range.hi < b->range.lo || b->range.hi < a->range.lo)) return truth(false);
  if (b->op == Op::Constant && is_truth(a) && is_truth(b)) return b->is(1) ? a : negate(a);
  if (b->op == Op::Constant && a->op == Op::Choose &&
      (a->operands[1]->op == Op::Constant || a->operands[2]->op == Op::Constant)) {
    return choose(a->operands[0], equal(a->operands[1], b), equal(a->operands[2], b));
  }
  return make({.op = Op::Equal, .operands = {a, b}, .range = kTruths});
}

Node Terms::less(Node a, Node b) {
  const Range range{a->range.hi < b->range.lo ? 1 : 0, a->range.lo < b->range.hi ? 1 : 0};
  return make({.op = Op::Less, .operands = {a, b}, .range = range});
}

Node Terms::arithmetic(Op op, Node a, Node b) {
  if (op == Op::Add && a->is(0)) return b;
  if (((op == Op::Add || op == Op::Sub) && b->is(0)) || (op == Op::Mul && b->is(1))) return a;
  return make({.op = op, .operands = {a, b}, .range = range_of_result(op, a->range, b->range)});
}

Node Terms::choose(Node condition, Node then, Node otherwise) {
  if (condition->op == Op::Constant) return condition->is(0) ? otherwise : then;
  if (condition->op == Op::Not) return choose(condition->operands[0], otherwise, then);
  if (then->op == Op::Require && then->operands[1] == condition) then = then->operands[0];
  if (then == otherwise && !condition->may_fail) return then;
  if (is_truth(then) && is_truth(otherwise)) {
    if (otherwise->op == Op::Constant)
      return otherwise->is(0) ? all({condition, then}) : any({negate(condition), then});
    if (then->op == Op::Constant)
      return then->is(0) ? all({negate(condition), otherwise}) : any({condition, otherwise});
  }
  return make(
      {.op = Op::Choose, .operands = {condition, then, otherwise}, .range = then->range.hull(otherwise->range)});
}

Node Terms::check(Node a, Range allowed, const Hazard* hazard) {
  if (allowed.covers(a->range)) return a;
  return make(
      {.op = Op::Check,
       .may_fail = true,
       .operands = {a, constant(allowed.lo), constant(allowed.hi)},
       .hazard = hazard,
       .range = {std::clamp(a->range.lo, allowed.lo, allowed.hi), std::clamp(a->range.hi, allowed.lo, allowed.hi)}});
}

Node Terms::require(Node a, Node condition, const Hazard* hazard) {
  if (condition->is(1)) return a;
  return make({.op = Op::Require, .may_fail = true, .operands = {a, condition}, .hazard = hazard, .range = a->range});
}

Node Terms::quantify(Op op, Node variable, Node condition, Node summand, Range range) {
  Routine& routine = routines_.emplace_back();
  absorb(routine, summand != nullptr ? summand : condition, {.scratch = kNoScratch});
  std::erase(routine.parameters, variable);
  routine.search = {{variable}, condition};
  routine.summand = summand;
  give_memos(routine);
  return make({.op = op, .operands = routine.parameters, .routine = &routine, .range = range});
}

// What does not depend on the variable goes in front, where an enclosing loop can narrow its own by it.
Node Terms::exists(Node variable, Node condition) {
  if (!condition->mentions(variable)) return condition;
  if (condition->op == Op::Not && condition->operands[0]->op == Op::Or) {
    Nodes denials;
    for (const Node part : condition->operands[0]->operands) denials.push_back(negate(part));
    condition = all(denials);
  }
  Nodes outside;
  if (condition->op == Op::And) {
    Nodes inside;
    for (const Node part : condition->operands) {
      const bool may_go_first = inside.empty() || (!part->may_fail && !part->costly);
      (may_go_first && !part->mentions(variable) ? outside : inside).push_back(part);
    }
    condition = all(inside);
  }
  outside.push_back(quantify(Op::Exists, variable, condition, nullptr, kTruths));
  return all(outside);
}

Node Terms::sum(Node variable, Node summand) {
  const Node count = constant(size_of(variable->range));
  if (!summand->mentions(variable)) return arithmetic(Op::Mul, summand, count);
  const Range range = range_of_result(Op::Mul, summand->range.hull({0, 0}), count->range);
  return quantify(Op::Sum, variable, differ(summand, constant(0)), summand, range);
}

Routine& Terms::function(Block body, Layout result, Age since) {
  Routine& routine = routines_.emplace_back();
  absorb(routine, body, since);
  std::erase_if(routine.parameters, [&](Node variable) { return variable->id >= since.term; });
  routine.body = std::move(body);
  routine.result = std::move(result);
  give_memos(routine);
  return routine;
}

Node Terms::call(Routine& function, Node cell, Range range) {
  Nodes operands = function.parameters;
  operands.push_back(cell);
  return make({.op = Op::Call, .operands = std::move(operands), .routine = &function, .range = range});
}

Node Terms::rebuild(Node term, Nodes operands) {
  switch (term->op) {
    case Op::Load: return load(*term->column, std::move(operands));
    case Op::Not: return negate(operands[0]);
    case Op::And:
    case Op::Or: return junction(term->op, operands);
    case Op::Equal: return equal(operands[0], operands[1]);
    case Op::Less: return less(operands[0], operands[1]);
    case Op::Choose: return choose(operands[0], operands[1], operands[2]);
    case Op::Check: return check(operands[0], {operands[1]->value, operands[2]->value}, term->hazard);
    case Op::Require: return require(operands[0], operands[1], term->hazard);
    case Op::Exists:
    case Op::Sum:
    case Op::Call:
      return make({.op = term->op, .operands = std::move(operands), .routine = term->routine, .range = term->range});
    default: return arithmetic(term->op, operands[0], operands[1]);
  }
}

Node Terms::substitute(Node term, const Substitution& substitution) {
  std::unordered_map<Node, Node> done;
  return substitute(term, substitution, done);
}

Node Terms::substitute(Node term, const Substitution& substitution, std::unordered_map<Node, Node>& done) {
  const auto first = std::ranges::find_if(substitution, [&](const auto& pair) { return term->mentions(pair.first); });
  if (first == substitution.end()) return term;
  if (term->op == Op::Variable) return first->second;
  if (const auto known = done.find(term); known != done.end()) return known->second;
  Nodes operands;
  operands.reserve(term->operands.size());
  for (const Node operand : term->operands) operands.push_back(substitute(operand, substitution, done));
  return done[term] = rebuild(term, std::move(operands));
}

}  // namespace kr::evaluate
