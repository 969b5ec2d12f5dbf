// Assignments, and control flow as changes to the path condition.
#include "language/compile/idioms.hpp"
#include "proof/any_size/translator.hpp"

namespace kr::any_size {

using core::Op;
using Does = syntax::Statement::Kind;

void Translator::run(const syntax::Block& block) {
  for (const syntax::Statement& statement : block) execute(statement);
}

void Translator::run_scoped(const syntax::Block& block) {
  if (machine.context.path.is_false()) return;
  const Scoped locals(frame.locals, frame.locals);
  const Scoped nested(frame.starting, false);
  run(block);
}

void Translator::execute(const syntax::Statement& statement) {
  switch (statement.kind) {
    case Does::Let:
    case Does::Var: return local(statement);
    case Does::Assign: return assign(statement);
    case Does::If: return branch(statement);
    case Does::For:
      return machine.loop(types(statement.binders), statement.span, [&](const Values& binding) {
        const Scoped locals(frame.locals, frame.locals);
        bind(statement.binders, binding);
        run_scoped(statement.body);
      });
    case Does::Return:
    case Does::Stop:
    case Does::Goto: return leave(statement);
    case Does::StartOver: throw InternalError("only the Kubernetes library starts over");
    case Does::Limit: return machine.limit(statement.span);
    case Does::Call: call(*statement.target); return;
    case Does::Say: return;
  }
}

void Translator::local(const syntax::Statement& statement) {
  if (frame.starting && frame.jumped)
    refuse_construct("a process's variable that a goto can skip", statement.name.span, "declare it before the goto");
  const Type* declared = statement.type ? type(*statement.type) : nullptr;
  Value value = statement.value ? evaluate(*statement.value, declared) : machine.first_value(declared);
  if (declared != nullptr) value = machine.convert_or_fill(value, declared);
  frame.locals.push_back({statement.name.text, machine.hold(std::move(value))});
}

void Translator::assign(const syntax::Statement& statement) {
  const Place target = locate(*statement.target);
  const syntax::Expr& value = *statement.value;
  const bool plain =
      statement.name.text == "=" && (!machine.shared_by_rounds(target) || target.type->is(Kind::Optional));
  const auto found = plain
                         ? std::nullopt
                         : compile::accumulation(statement, value.kind == Form::Call && is_builtin(*value.operands[0]));
  if (!found) return machine.write(target, evaluate(value, target.type), statement.span);

  const auto [op, operand] = *found;
  const bool logical = op == Op::And || op == Op::Or;
  const Value right = logical ? machine.boolean(condition(*operand)) : evaluate(*operand);
  const Value left = machine.read(target, false);
  const Value result = logical ? machine.boolean((op == Op::And ? both : either)(left.scalar(), right.scalar()))
                               : machine.arithmetic(op, left, right);
  Machine::Use use = Machine::Use::Add;
  if (op == Op::Min || op == Op::And) use = Machine::Use::Min;
  if (op == Op::Max || op == Op::Or) use = Machine::Use::Max;
  if (machine.shared_by_rounds(target) && !machine.is_unbounded(result).is_false())
    refuse_construct("a loop that gathers durations that may be unbounded", statement.span);
  machine.write(target, result, statement.span, use);
}

void Translator::branch(const syntax::Statement& statement) {
  const Term test = condition(*statement.value);
  Term& path = machine.context.path;
  const Term before = path;
  bool left_early = false;
  const auto arm = [&](const Term& when, const syntax::Block& block) {
    const Term entered = path = both(before, when);
    run_scoped(block);
    left_early = left_early || !z3::eq(path, entered);
    return path;
  };
  const Term then = arm(test, statement.body);
  const Term otherwise = arm(negation(test), statement.otherwise);
  path = left_early ? either(then, otherwise) : before;
}

void Translator::go_to(Int stage, const Span& span) {
  const Place& position = frame.position.value();
  machine.write(position, machine.constant(position.type, stage), span);
}

void Translator::leave(const syntax::Statement& statement) {
  if (statement.kind == Does::Stop) go_to(0, statement.span);
  if (statement.kind == Does::Goto) {
    go_to(compile::stage_named(*frame.owner->declaration, statement.name), statement.span);
    frame.jumped = true;
  }
  if (statement.value) {
    const Value value = evaluate_as(*statement.value, frame.result_type);
    if (!machine.context.path.is_false())
      frame.result = frame.result ? Machine::select(machine.context.path, value, *frame.result) : value;
  }
  machine.context.path = logic_.truth(false);
}

}  // namespace kr::any_size
