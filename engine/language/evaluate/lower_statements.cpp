// Statements, and the locals that they declare.
#include "language/compile/idioms.hpp"
#include "language/evaluate/lowering.hpp"

namespace kr::evaluate {

Block Lowering::collect(const std::function<void()>& lower) {
  Block block;
  const Scoped into(mode.block, &block);
  lower();
  return block;
}

void Lowering::emit_if(Node condition, const std::function<void()>& lower) {
  if (!condition->is(0)) emit({.kind = Statement::Kind::If, .term = condition, .body = collect(lower)});
}

void Lowering::emit_scope(const std::function<void()>& lower) {
  emit({.kind = Statement::Kind::Scope, .body = collect(lower)});
}

void Lowering::assign(const Value& target, const Value& value, const Span& span) {
  if (!mode.dead) emit(values.assignment(target, values.convert(value, target.type, span)));
}

Value Lowering::scratch(const Type* type) {
  return values.stored(scratch_.emplace_back(values.allocate("", {}, type, Column::Role::Scratch)), {});
}

Value Lowering::hold(const Value& value) {
  if (mode.block == nullptr || mode.dead) return value;
  if (!value.parts) {
    if (value.term->op <= Op::Variable) return value;
    const Node variable = terms.variable(value.term->range);
    emit({.kind = Statement::Kind::Let, .term = value.term, .variable = variable});
    return {value.type, variable};
  }
  const auto stays = [&](const Leaf& leaf) {
    return leaf.term->scratch == kNoScratch && !(mode.in_step && (leaf.term->reads_state || leaf.term->may_fail));
  };
  if (std::ranges::all_of(values.layout(value).leaves, stays)) return value;
  Value copy = scratch(value.type);
  assign(copy, value, {});
  return copy;
}

void Lowering::run(const syntax::Block& block) {
  for (const syntax::Statement& statement : block) {
    execute(statement);
    if (!mode.block->empty() && mode.block->back().kind == Statement::Kind::Leave) return;
  }
}

void Lowering::run_scoped(const syntax::Block& block) {
  const size_t outer = frame.locals.size();
  run(block);
  frame.locals.resize(outer);
}

void Lowering::local(const syntax::Statement& statement) {
  const Type* declared = statement.type ? type(*statement.type) : nullptr;
  Value value = statement.value ? evaluate(*statement.value, declared) : values.first(declared);
  if (declared != nullptr) value = values.convert_or_fill(value, declared, statement.span);
  if (statement.kind == syntax::Statement::Kind::Let || mode.dead) {
    value = hold(value);
  } else {
    const Value place = scratch(value.type);
    assign(place, value, statement.span);
    value = place;
  }
  frame.locals.push_back({statement.name.text, std::move(value)});
}

void Lowering::loop(const syntax::Statement& statement, size_t binder, const std::vector<const Type*>& of) {
  if (binder == of.size()) return run_scoped(statement.body);
  const Value variable = values.variable(of[binder]);
  frame.locals.push_back({statement.binders[binder].name.text, variable});
  Block body = collect([&] { loop(statement, binder + 1, of); });
  frame.locals.pop_back();
  if (!body.empty())
    emit({.kind = Statement::Kind::For, .variable = variable.term, .type = of[binder], .body = std::move(body)});
}

void Lowering::leave(const syntax::Statement& statement) {
  if (statement.kind != syntax::Statement::Kind::Return) {
    const bool stops = statement.kind == syntax::Statement::Kind::Stop;
    const Value position = frame.position.value();
    const Int stage = stops ? 0 : compile::stage_named(*frame.owner->declaration, statement.name);
    assign(position, values.constant(position.type, stage), statement.span);
  } else if (statement.value) {
    const Value place = frame.result.value();
    assign(place, evaluate(*statement.value, place.type), statement.value->span);
  }
  emit({.kind = Statement::Kind::Leave});
}

void Lowering::start_over() {
  const auto reset = [&](Symbol& symbol, const Storage& storage, bool is_declared) {
    const Binding instance = variables(indices_of(symbol));
    const Value start = is_declared ? declared_value(symbol, instance) : values.first(storage.type);
    emit(values.assignment(read(storage, instance), start, terms_of(instance)));
  };
  for (Symbol* symbol : symbols.all()) {
    if (symbol->kind() == Declared::Var) reset(*symbol, resolve(*symbol).storage, true);
    if (symbol->kind() != Declared::Process) continue;
    reset(*symbol, resolve(*symbol).storage, false);
    for (const ProcessVariable& variable : variables_of(*symbol)) reset(*symbol, variable.storage, false);
  }
  for (Symbol* watch : watches) reset(*watch, resolve(*watch).storage, true);
}

void Lowering::execute(const syntax::Statement& statement) {
  using Written = syntax::Statement::Kind;
  const auto has_effects = [&](const syntax::ExprPtr& expr) {
    return mode.in_step && effects_.of(*expr, *frame.owner);
  };
  switch (statement.kind) {
    case Written::Let:
    case Written::Var: return local(statement);
    case Written::Assign: {
      const Scoped pinning(mode.pinning, has_effects(statement.target) || has_effects(statement.value));
      const Value target = locate(*statement.target);
      const auto& [symbol, span] = statement.name;
      if (symbol == "=") return assign(target, evaluate(*statement.value, target.type), statement.value->span);
      return assign(target,
                    values.arithmetic(symbol == "+=" ? Op::Add : Op::Sub, target, evaluate(*statement.value), span),
                    statement.span);
    }
    case Written::If: {
      const Node test = condition(*statement.value);
      if (test->op == Op::Constant) return run_scoped(test->is(1) ? statement.body : statement.otherwise);
      Block then = collect([&] { run_scoped(statement.body); });
      Block otherwise = collect([&] { run_scoped(statement.otherwise); });
      return emit(
          {.kind = Statement::Kind::If, .term = test, .body = std::move(then), .otherwise = std::move(otherwise)});
    }
    case Written::For: return loop(statement, 0, types_of(statement.binders));
    case Written::Return:
    case Written::Stop:
    case Written::Goto: return leave(statement);
    case Written::StartOver: return start_over();
    case Written::Call: {
      const Scoped pinning(mode.pinning, has_effects(statement.target));
      if (const std::optional<Value> result = call(*statement.target)) hold(*result);
      return;
    }
    case Written::Limit:
    case Written::Say:
      if (!mode.in_step) return;
      emit({.kind = statement.kind == Written::Say ? Statement::Kind::Say : Statement::Kind::Limit,
            .sentence = sentence(statement.sentence)});
  }
}

}  // namespace kr::evaluate
