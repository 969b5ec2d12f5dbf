// Calls: of functions, which are inlined; of built-ins; and of the methods of sets and queues.
#include "language/compile/idioms.hpp"
#include "proof/any_size/translator.hpp"

namespace kr::any_size {

bool Translator::is_builtin(const syntax::Expr& callee) {
  const compile::Elaborator::Activation activation(elaborator, *frame.owner);
  return elaborator.is_builtin(callee);
}

std::optional<Value> Translator::call(const syntax::Expr& expr) {
  const syntax::Expr& callee = *expr.operands[0];
  if (is_builtin(callee)) return builtin(expr);
  if (callee.kind == Form::Member) {
    if (const Meaning receiver = meaning(*callee.operands[0]); receiver.place) return method(expr, *receiver.place);
  }
  const Meaning found = meaning(callee);
  const syntax::Declaration& function = *found.symbol->declaration;
  const Types wanted = [&] {
    const auto signature = enter(*found.symbol);
    return types(function.step.parameters);
  }();
  Values arguments;
  for (size_t i = 0; i < wanted.size(); ++i) arguments.push_back(evaluate_as(*expr.operands[i + 1], wanted[i]));

  const Scoped caller_path(machine.context.caller_path, machine.here());
  const Scoped path(machine.context.path, logic_.truth(true));
  const auto scope = enter(*found.symbol, found.indices);
  frame.result_type = function.type ? type(*function.type) : nullptr;
  bind(function.step.parameters, arguments);
  run(function.step.body);
  if (frame.result_type == nullptr) return {};
  return frame.result ? frame.result : machine.first_value(frame.result_type);
}

Value Translator::builtin(const syntax::Expr& expr) {
  const std::string& name = expr.operands[0]->text;
  const syntax::Expr& argument = *expr.operands[1];
  if (name == "unused") return machine.boolean(unused(machine.unwrap(evaluate(argument)), expr.span));
  if (name == "old") {
    used_old = true;
    const Scoped before(machine.context.reads_old, true);
    return evaluate(argument);
  }
  if (name == "running") {
    Meaning process = argument.kind == Form::Member ? meaning(*argument.operands[0]) : Meaning{};
    const bool at_step = process.symbol != nullptr && process.symbol->kind() == Declared::Process;
    if (!at_step) process = meaning(argument);
    const Term position = machine.read(machine.at(places.at(process.symbol), process.indices)).scalar();
    const Int stage = at_step ? compile::stage_named(*process.symbol->declaration, {argument.text, argument.span}) : 0;
    const Term there = logic_.equal(position, logic_.number(stage));
    return machine.boolean(at_step ? there : negation(there));
  }
  Value result = evaluate(argument);
  for (size_t i = 2; i < expr.operands.size(); ++i)
    result = machine.arithmetic(name == "min" ? core::Op::Min : core::Op::Max, result, evaluate(*expr.operands[i]));
  return result;
}

Term Translator::unused(const Value& member, const Span& span) {
  const int sort = member.type->symmetric;
  const Terms& state = machine.context.reads_old ? machine.old : machine.start;
  Term in_use = logic_.truth(false);
  for (size_t i = 0; i < cells.size() && !cells[i].clock; ++i) {
    const Leaf& leaf = cells[i].leaf;
    const Terms holes = logic_.holes(leaf.indices);
    const Term domain = logic_.inhabit(holes, leaf.indices);
    if (leaf.type->symmetric == sort)
      in_use = either(in_use, for_some(holes, both(domain, state[i] == member.scalar())));
    for (size_t own = 0; own < holes.size(); ++own) {
      if (leaf.indices[own]->symmetric != sort) continue;
      if (!leaf.type->finite_scalar && cells[i].live.is_true())
        refuse_construct("unused() beside " + leaf.path + ", whose first value may vary", span, "give that a type");
      Terms others = holes;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(own));
      const Term filled = negation(logic_.equal(state[i], machine.first_value(leaf.type).scalar()));
      in_use = either(in_use, for_some(others, substituted(both(domain, filled), {holes[own]}, member.cells)));
    }
  }
  return negation(in_use);
}

std::optional<Value> Translator::method(const syntax::Expr& expr, const Place& receiver) {
  const std::string& name = expr.operands[0]->text;
  const Type* type = receiver.type;
  if (name == "front") return machine.front(receiver);
  if (name == "len" && type->is(Kind::Queue)) return machine.integer(machine.read(receiver).scalar());
  if (name == "len") {
    Term total = logic_.number(0);
    machine.quantify({type->index}, [&](const Values& key, const Terms& bound, const Term& domain) {
      const Term held = machine.read(machine.at(receiver, key)).scalar();
      total =
          calculate(core::Op::Add, total, logic_.sum(bound, domain, choose(held, logic_.number(1), logic_.number(0))));
    });
    return machine.integer(total);
  }
  if (name == "pop") {
    machine.pop(receiver, expr.span);
  } else if (name == "push") {
    machine.push(receiver, evaluate(*expr.operands[1], type->element), expr.span);
  } else {
    const Place member = machine.element(receiver, evaluate(*expr.operands[1], type->index));
    machine.write(member, machine.boolean(logic_.truth(name == "add")), expr.span);
  }
  return {};
}

}  // namespace kr::any_size
