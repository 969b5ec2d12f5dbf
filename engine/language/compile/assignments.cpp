// Locals and assignments, and which assignments commute in a loop over a symmetric type.
#include "language/compile/elaborator.hpp"
#include "language/compile/idioms.hpp"

namespace kr::compile {
namespace {

using Form = syntax::Expr::Kind;

// A bounded counter that goes both up and down could overflow in one order and not in another.
Access::Kind access_of(Op op, Range operand, bool bounded) {
  if (op == Op::Min || op == Op::And) return Access::Kind::Min;
  if (op == Op::Max || op == Op::Or) return Access::Kind::Max;
  if (!bounded) return Access::Kind::Add;
  if (operand.lo < 0 && operand.hi > 0) return Access::Kind::Write;
  return (operand.lo >= 0) == (op == Op::Add) ? Access::Kind::Increase : Access::Kind::Decrease;
}

}  // namespace

void Elaborator::local(const syntax::Statement& statement) {
  const Type* declared = statement.type ? type(*statement.type) : nullptr;
  Value value =
      statement.value ? evaluate(*statement.value, declared) : machine.first_value(declared, statement.name.span);
  if (declared != nullptr && statement.value) value = machine.convert_or_fill(value, declared, statement.value->span);
  const bool fixed = statement.kind == syntax::Statement::Kind::Let;
  declare(statement.name, machine.hold(value, fixed ? "declared with 'let'; use 'var'" : nullptr));
}

bool Elaborator::accumulate(const syntax::Statement& statement, const Place& target) {
  const syntax::Expr& value = *statement.value;
  const bool shared = !machine.context.loops.empty() && machine.context.loops.back().shares(*target.storage);
  if (statement.name.text == "=" && (!shared || target.type->is(Kind::Optional))) return false;
  const auto found = accumulation(statement, value.kind == Form::Call && is_builtin(*value.operands[0]));
  if (!found) return false;
  const auto [op, operand] = *found;
  const bool logical = op == Op::And || op == Op::Or;
  const Value right =
      logical ? machine.boolean(condition(*operand)) : machine.unwrap(evaluate(*operand), operand->span);
  const Value left = machine.read_unnoted(target);
  const Value result =
      logical
          ? machine.boolean(pool_.make(op, machine.convert(left, right.type, statement.span).scalar(), right.scalar()))
          : machine.arithmetic(op, left, right, statement.name.span);
  const bool bounded = target.type->finite_scalar || target.type->is(Kind::Duration);
  machine.write(target, result, statement.span, Access{access_of(op, pool_.range(right.scalar()), bounded)});
  return true;
}

void Elaborator::assign(const syntax::Statement& statement) {
  const Place target = locate(*statement.target);
  if (accumulate(statement, target)) return;
  std::vector<Machine::Read> reads;
  const Value value = [&] {
    const Scoped holding(machine.context.held_reads, &reads);
    return evaluate(*statement.value, target.type);
  }();
  // If it reads nothing that belongs to one round, every round applies the same function, as in x = min(x + 1, 3).
  const auto is_target = [&](const Machine::Read& read) {
    const int offset = read.cell - target.choices[0].offset;
    return read.storage == target.storage && offset >= 0 && offset < target.type->cells;
  };
  const bool uniform = target.choices.size() == 1 && std::ranges::any_of(reads, is_target) &&
                       std::ranges::all_of(reads, [&](const Machine::Read& read) {
                         return machine.context.loops.front().shares(*read.storage);
                       });
  Access same{.kind = Access::Kind::SameStatement, .statement = &statement};
  for (const Machine::Read& read : reads) {
    same.operands.emplace_back(read.storage->born, read.cell);
    if (!uniform || !is_target(read)) machine.note(read);
  }
  const Value stored = machine.convert(value, target.type, statement.value->span);
  machine.write(target, stored, statement.span, uniform ? std::optional(same) : std::nullopt);
}

}  // namespace kr::compile
