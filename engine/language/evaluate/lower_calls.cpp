// Calls. A function with effects is inlined as statements, and one made only of `let`, `if` and `return` as a term. Any
// other becomes a routine.
#include "language/compile/idioms.hpp"
#include "language/evaluate/lowering.hpp"

namespace kr::evaluate {
namespace {

bool is_formula(const syntax::Block& block) {
  using Written = syntax::Statement::Kind;
  return std::ranges::all_of(block, [](const syntax::Statement& statement) {
    if (statement.kind == Written::If) return is_formula(statement.body) && is_formula(statement.otherwise);
    return statement.kind == Written::Let || statement.kind == Written::Return;
  });
}

}  // namespace

std::vector<const Type*> Lowering::parameters_of(const Symbol& function) {
  if (const auto known = parameters_.find(&function); known != parameters_.end()) return known->second;
  const Activation signature(*this, function);
  return parameters_[&function] = types_of(function.declaration->step.parameters);
}

Lowering::Returned Lowering::returned_by(const syntax::Block& block, const Type* result) {
  const size_t outer = frame.locals.size();
  std::vector<Returned> exits;
  for (const syntax::Statement& statement : block) {
    if (statement.kind == syntax::Statement::Kind::Let) {
      local(statement);
      continue;
    }
    if (statement.kind == syntax::Statement::Kind::Return) {
      exits.push_back({terms.truth(true), evaluate_as(*statement.value, result)});
    } else if (const Node test = condition(*statement.value); test->op == Op::Constant) {
      exits.push_back(returned_by(test->is(1) ? statement.body : statement.otherwise, result));
    } else {
      const Returned then = returned_by(statement.body, result);
      const Returned otherwise = returned_by(statement.otherwise, result);
      const Node picks_then = otherwise.when->is(0) || then.when->is(0) ? terms.truth(!then.when->is(0)) : test;
      exits.push_back(
          {terms.choose(test, then.when, otherwise.when), values.choose(picks_then, then.value, otherwise.value)});
    }
    if (exits.back().when->is(1)) break;
  }
  frame.locals.resize(outer);
  Returned all{terms.truth(false), values.first(result)};
  for (size_t i = exits.size(); i-- > 0;) {
    const auto& [when, value] = exits[i];
    all = {terms.any({when, all.when}), all.when->is(0) ? value : values.choose(when, value, all.value)};
  }
  return all;
}

Value Lowering::pure_call(const Symbol& function, const Binding& instance, const Binding& arguments,
                          const Type* result) {
  const syntax::Step& step = function.declaration->step;
  const Activation activation(*this, function, instance, {.earlier = mode.earlier});
  bind(step.parameters, arguments);
  if (is_formula(step.body)) return returned_by(step.body, result).value;
  const Terms::Age since{terms.next_id(), machine.store.new_variable()};
  const Value place = scratch(result);
  frame.result = place;
  Block body = collect([&] { run(step.body); });
  return values.returned(terms.function(std::move(body), values.layout(place), since), result, terms.constant(0));
}

std::optional<Value> Lowering::apply(Symbol& function, const Binding& instance, const Binding& arguments) {
  const syntax::Declaration& declaration = *function.declaration;
  const Type* result = nullptr;
  if (declaration.type) {
    const Activation signature(*this, function);
    result = type(*declaration.type);
  }
  if (mode.dead) return result != nullptr ? std::optional(values.first(result)) : std::nullopt;
  if (mode.block != nullptr && (result == nullptr || (mode.in_step && effects_.of(function)))) {
    const auto held = [&](Binding binding) {
      for (Value& value : binding) value = hold(value);
      return binding;
    };
    const Activation activation(*this, function, held(instance),
                                {.earlier = mode.earlier, .in_step = mode.in_step, .block = mode.block});
    bind(declaration.step.parameters, held(arguments));
    if (result != nullptr) frame.result = scratch(result);
    emit_scope([&] { run(declaration.step.body); });
    return frame.result;
  }
  if (result == nullptr) return {};
  if (!std::ranges::all_of(arguments, is_scalar, &Value::type)) return pure_call(function, instance, arguments, result);
  Binding all = instance;
  all.insert(all.end(), arguments.begin(), arguments.end());
  return instantiate(function, all, [&](const Binding& parameters) {
    const auto own = parameters.begin() + std::ssize(instance);
    return pure_call(function, {parameters.begin(), own}, {own, parameters.end()}, result);
  });
}

std::optional<Value> Lowering::call(const syntax::Expr& expr) {
  const syntax::Expr& callee = *expr.operands[0];
  if (compile::is_builtin(callee, symbols, *frame.owner)) return builtin(expr);
  if (callee.kind == syntax::Expr::Kind::Member) {
    if (const Meaning receiver = meaning(*callee.operands[0]); receiver.value) return method(expr, *receiver.value);
  }
  const Meaning found = meaning(callee);
  if (found.symbol == nullptr || found.symbol->kind() != Declared::Func)
    refuse("type", "this is not a function", callee.span);
  const std::vector<const Type*> wanted = parameters_of(*found.symbol);
  Binding arguments;
  for (size_t i = 0; i < wanted.size() && !mode.dead; ++i)
    arguments.push_back(evaluate_as(*expr.operands.at(i + 1), wanted[i]));
  return apply(*found.symbol, found.indices, arguments);
}

Value Lowering::builtin(const syntax::Expr& expr) {
  const std::string& name = expr.operands[0]->text;
  const syntax::Expr& argument = *expr.operands.at(1);
  if (name == "running") return values.boolean(running(argument));
  if (name == "old") {
    const Scoped before(mode.earlier, true);
    return evaluate(argument);
  }
  Value result = evaluate(argument);
  if (name == "unused") {
    const Value member = values.unwrap(result, argument.span);
    if (member.type->is(Kind::Enum)) return values.boolean(terms.negate(is_held(member)));
    used_unused = true;
    Column& uses = machine.store.uses(member.type);
    const Node count = terms.load(mode.earlier ? machine.store.earlier(uses) : uses, {member.term});
    return values.boolean(terms.equal(count, terms.constant(0)));
  }
  for (size_t i = 2; i < expr.operands.size(); ++i)
    result = values.arithmetic(name == "min" ? Op::Min : Op::Max, result, evaluate(*expr.operands[i]), expr.span);
  return result;
}

// At the start of the step.
Node Lowering::is_held(const Value& enumerator) {
  Nodes holders;
  for (size_t i = 0; i < machine.store.columns().size(); ++i) {
    Column& column = machine.store.column(i);
    if (column.role != Column::Role::State ||
        (column.type != enumerator.type && column.type->element != enumerator.type))
      continue;
    Nodes indices;
    for (const Column::Axis& axis : column.axes) indices.push_back(terms.variable({axis.lo, axis.lo + axis.count - 1}));
    Node holds = terms.equal(terms.load(machine.store.earlier(column), indices), enumerator.term);
    for (const Node index : indices) holds = terms.exists(index, holds);
    holders.push_back(holds);
  }
  return terms.any(holders);
}

Node Lowering::running(const syntax::Expr& argument) {
  const auto is_at = [&](const Meaning& process, Int stage) {
    return terms.equal(read(resolve(*process.symbol).storage, process.indices).term, terms.constant(stage));
  };
  if (argument.kind == syntax::Expr::Kind::Member) {
    const Meaning process = meaning(*argument.operands[0]);
    if (process.symbol != nullptr && process.symbol->kind() == Declared::Process)
      return is_at(process, compile::stage_named(*process.symbol->declaration, {argument.text, argument.span}));
  }
  return terms.negate(is_at(meaning(argument), 0));
}

std::optional<Value> Lowering::method(const syntax::Expr& expr, const Value& receiver) {
  const std::string& name = expr.operands[0]->text;
  const Span& span = expr.operands[0]->span;
  if (name == "len") return values.length(receiver);
  if (name == "front") return values.front(receiver, span);
  if (name == "pop") {
    assign(receiver, values.popped(receiver, span), span);
  } else if (name == "push") {
    assign(receiver, values.pushed(receiver, evaluate(*expr.operands[1], receiver.type->element), span), span);
  } else {
    const Value member = receiver.part(evaluate_as(*expr.operands[1], receiver.type->index).term);
    assign(member, values.boolean(terms.truth(name == "add")), span);
  }
  return {};
}

}  // namespace kr::evaluate
