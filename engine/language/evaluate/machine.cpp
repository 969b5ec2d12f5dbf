#include "language/evaluate/machine.hpp"

namespace kr::evaluate {

Bound::Bound(const Nodes& variables, std::span<const Int> values) : variables_(variables) {
  saved_.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) saved_.push_back(std::exchange(variables[i]->value, values[i]));
}

Bound::~Bound() {
  for (size_t i = saved_.size(); i-- > 0;) variables_[i]->value = saved_[i];
}

std::optional<Int> number_of(const Nodes& variables, std::span<const Int> values) {
  Int number = 0;
  for (size_t i = 0; i < variables.size(); ++i) {
    const Range range = variables[i]->range;
    if (values[i] < range.lo || values[i] > range.hi) return {};
    number = number * size_of(range) + (values[i] - range.lo);
  }
  return number;
}

Machine::Machine(Budget& budget, Format format)
    : terms([this](Node term) {
        const Scoped own_fault(fault_, {});
        const Int result = evaluate(term);
        return fault_.hazard == nullptr ? std::optional(result) : std::nullopt;
      }),
      budget(budget),
      format_(std::move(format)) {}

std::string Machine::describe(const Fault& fault) {
  const Hazard& hazard = *fault.hazard;
  return (hazard.shown != nullptr ? format_(*hazard.shown, {&fault.value, 1}) : "") + hazard.message;
}

void Machine::refuse_fault(const char* code) {
  const Fault fault = std::exchange(fault_, {});
  if (fault.hazard != nullptr) refuse(code, describe(fault), fault.hazard->span);
}

Int Machine::value(Node term, const char* code) {
  const Scoped own_fault(fault_, {});
  spend();
  const Int result = evaluate(term);
  refuse_fault(code);
  return result;
}

Int Machine::watch(Node term, Reader& reader) {
  const Scoped reading(reader_, &reader);
  const Int result = value(term);
  reader.valid = true;
  return result;
}

std::vector<Int> Machine::cells(const Layout& layout, const char* code) {
  const Scoped own_fault(fault_, {});
  std::vector<Int> result;
  fill(layout, result);
  refuse_fault(code);
  return result;
}

bool Machine::each(Search& search, const Visit& visit) {
  const Scoped own_fault(fault_, {});
  const bool finished = this->search(search, 0, [&] { return fault_.hazard == nullptr && visit(); });
  refuse_fault(kModelError);
  return finished;
}

Int Machine::cell_of(const Term& load, size_t but_for) {
  Int cell = 0;
  for (size_t i = 0; i < load.operands.size(); ++i) {
    if (i == but_for) continue;
    const Column::Axis& axis = load.column->axes[i];
    const Int index = evaluate(load.operands[i]) - axis.lo;
    if (index < 0 || index >= axis.count) return -1;
    cell += index * axis.stride;
  }
  return cell;
}

Int Machine::load(const Term& term) {
  Column& column = *term.column;
  const Int cell = cell_of(term);
  if (cell < 0) return term.range.lo;
  if (reader_ != nullptr && column.changes()) column.readers[cell].add(*reader_);
  return column.at(cell);
}

Int Machine::fail_unless(bool holds, const Term& term, Int value) {
  if (holds) return value;
  if (fault_.hazard == nullptr) fault_ = {term.hazard, value};
  return std::clamp(value, term.range.lo, term.range.hi);
}

Int Machine::operate(const Term& term) {
  const Node* operands = term.operands.data();
  switch (term.op) {
    case Op::Load: return load(term);
    case Op::Not: return 1 - evaluate(operands[0]);
    case Op::And:
    case Op::Or: {
      const Int decisive = term.op == Op::And ? 0 : 1;
      for (const Node operand : term.operands) {
        if (evaluate(operand) == decisive) return decisive;
      }
      return 1 - decisive;
    }
    case Op::Choose: return evaluate(operands[evaluate(operands[0]) != 0 ? 1 : 2]);
    case Op::Check: {
      const Int checked = evaluate(operands[0]);
      return fail_unless(operands[1]->value <= checked && checked <= operands[2]->value, term, checked);
    }
    case Op::Require: return evaluate(operands[1]) != 0 ? evaluate(operands[0]) : fail_unless(false, term, 0);
    case Op::Exists:
    case Op::Sum:
    case Op::Call: return enter(term);
    default: break;
  }
  const Int a = evaluate(operands[0]);
  const Int b = evaluate(operands[1]);
  if (term.op == Op::Equal) return a == b ? 1 : 0;
  if (term.op == Op::Less) return a < b ? 1 : 0;
  return calculate(term.op, a, b);
}

Memo& Machine::memo_for(Routine& routine, std::span<const Int> arguments) {
  if (const auto number = routine.memos ? number_of(routine.parameters, arguments) : std::nullopt) {
    Memo*& memo = (*routine.memos)[*number];
    if (memo == nullptr) memo = &memos_.emplace_back();
    return *memo;
  }
  // It stays in its generation, so those who had its earlier results still lapse with what these were made from.
  if (routine.last_scratch_writes != store.scratch_writes() || !std::ranges::equal(routine.last_arguments, arguments))
    routine.last.valid = false;
  routine.last_arguments.assign(arguments.begin(), arguments.end());
  return routine.last;
}

Int Machine::enter(const Term& term) {
  Routine& routine = *term.routine;
  if (routine.reads_state) settle();
  const size_t base = arguments_.size();
  for (const Node operand : term.operands) {
    const Int argument = evaluate(operand);
    arguments_.push_back(argument);
  }
  const Int cell = term.op == Op::Call ? arguments_.back() : 0;
  const std::span arguments(arguments_.data() + base, routine.parameters.size());
  Memo& memo = memo_for(routine, arguments);
  if (!memo.valid) {
    const Bound bound(routine.parameters, arguments);
    const Scoped reading(reader_, &memo);
    const Scoped own_fault(fault_, {});
    if (term.op == Op::Call) {
      execute(routine.body);
      fill(routine.result, memo.cells);
    } else {
      memo.value = loop(term.op, routine);
    }
    memo.fault = fault_;
    memo.valid = true;
    routine.last_scratch_writes = store.scratch_writes();
    if (&memo != &routine.last) routine.last.valid = false;
  }
  arguments_.resize(base);
  if (reader_ != nullptr && routine.reads_state) memo.readers.add(*reader_);
  if (fault_.hazard == nullptr) fault_ = memo.fault;
  if (term.op != Op::Call) return memo.value;
  return cell >= 0 && cell < std::ssize(memo.cells) ? memo.cells[cell] : term.range.lo;
}

Int Machine::loop(Op op, Routine& routine) {
  if (op == Op::Exists) return search(routine.search, 0, [] { return false; }) ? 0 : 1;
  Int total = 0;
  search(routine.search, 0, [&] {
    total = calculate(Op::Add, total, routine.summand == routine.search.condition ? 1 : evaluate(routine.summand));
    return true;
  });
  return total;
}

void Machine::fill(const Layout& layout, std::vector<Int>& cells) {
  constexpr int kWorthReserving = 1 << 20;
  if (layout.type->cells > kWorthReserving) budget.reserve(layout.type->cells * sizeof(Int));
  cells.resize(layout.type->cells);
  for (const Leaf& leaf : layout.leaves) fill(leaf, 0, leaf.offset, cells);
}

void Machine::fill(const Leaf& leaf, size_t level, Int offset, std::vector<Int>& cells) {
  spend();
  if (level == leaf.indices.size()) {
    cells[offset] = evaluate(leaf.term);
    return;
  }
  const Node index = leaf.indices[level];
  for (Int i = 0; i < size_of(index->range); ++i) {
    index->value = index->range.lo + i;
    fill(leaf, level + 1, offset + i * leaf.strides[level], cells);
  }
}

std::string Machine::say(const Sentence& sentence) {
  std::string text;
  for (const auto& [words, layout] : sentence) {
    text += words;
    if (layout.type == nullptr) continue;
    const Scoped own_fault(fault_, {});
    std::vector<Int> cells;
    fill(layout, cells);
    text += fault_.hazard != nullptr ? "?" : format_(*layout.type, cells);
  }
  return text;
}

Ending Machine::run(const Block& block, std::vector<Said>* said) {
  const Scoped own_fault(fault_, {});
  const Scoped saying(said_, said);
  const Flow flow = execute(block);
  if (flow == Flow::Failed) return {Ending::Kind::Failed, describe(fault_), fault_.hazard->span};
  return flow == Flow::Cut ? Ending{Ending::Kind::Cut, limit_text_} : Ending{};
}

Machine::Flow Machine::execute(const Block& block) {
  for (const Statement& statement : block) {
    const Flow flow = execute(statement);
    if (fault_.hazard != nullptr) return Flow::Failed;
    if (flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Machine::Flow Machine::execute(const Statement& statement) {
  using Form = Statement::Kind;
  switch (statement.kind) {
    case Form::Let: {
      const Int result = evaluate(statement.term);
      if (statement.variable->op == Op::Variable) statement.variable->value = result;
      break;
    }
    case Form::Assign: {
      std::vector<Write> writes;
      collect(statement, writes);
      for (const Write& write : writes) store.write(*write.column, write.cell, write.after);
      break;
    }
    case Form::If: {
      const bool taken = evaluate(statement.term) != 0;
      return fault_.hazard != nullptr ? Flow::Failed : execute(taken ? statement.body : statement.otherwise);
    }
    case Form::For: return repeat(statement);
    case Form::Scope: {
      const Flow flow = execute(statement.body);
      return flow == Flow::Left ? Flow::Next : flow;
    }
    case Form::Leave: return Flow::Left;
    case Form::Quietly: {
      const Scoped own_fault(fault_, {});
      execute(statement.body);
      break;
    }
    case Form::Say:
      if (said_ != nullptr) said_->push_back({say(statement.sentence), rounds_});
      break;
    case Form::Limit: limit_text_ = say(statement.sentence); return Flow::Cut;
  }
  return Flow::Next;
}

Machine::Flow Machine::repeat(const Statement& loop) {
  const Range range = loop.variable->range;
  Flow flow = Flow::Next;
  rounds_.push_back({loop.type, range.lo});
  for (Int member = range.lo; member <= range.hi && flow == Flow::Next; ++member) {
    spend();
    loop.variable->value = rounds_.back().value = member;
    flow = execute(loop.body);
  }
  rounds_.pop_back();
  return flow;
}

void Machine::collect(const Statement& assignment, std::vector<Write>& writes) {
  for (const Copy& copy : assignment.copies) {
    Node target = copy.target;
    while (target->op != Op::Load) target = target->operands[0];
    search(copy.search, 0, [&] {
      const Int before = evaluate(copy.target);
      const Int cell = cell_of(*target);
      const Int after = evaluate(copy.value);
      if (cell >= 0 && before != after) writes.push_back({target->column, cell, before, after});
      return true;
    });
  }
}

std::vector<Write> Machine::writes_of(const Statement& assignment) {
  const Scoped own_fault(fault_, {});
  std::vector<Write> writes;
  collect(assignment, writes);
  return writes;
}

}  // namespace kr::evaluate
