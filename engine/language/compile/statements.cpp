// Control flow, as changes to the path condition.
#include "language/compile/elaborator.hpp"
#include "language/compile/idioms.hpp"

namespace kr::compile {
namespace {

using StatementKind = syntax::Statement::Kind;

}  // namespace

void Elaborator::run(const syntax::Block& block) {
  for (const syntax::Statement& statement : block) {
    // A process's variables are declared even where they cannot be reached, since its steps name them.
    const bool outermost = frame.position && &block == &frame.owner->declaration->step.body;
    if (can_skip(&statement) && !outermost) return;
    execute(statement);
  }
}

void Elaborator::run_scoped(const syntax::Block& block) {
  const size_t outer = frame.locals.size();
  run(block);
  frame.locals.resize(outer);
}

void Elaborator::execute(const syntax::Statement& statement) {
  const auto level = descend(statement.span);
  switch (statement.kind) {
    case StatementKind::Let:
    case StatementKind::Var: return local(statement);
    case StatementKind::Assign: return assign(statement);
    case StatementKind::If: return branch(statement);
    case StatementKind::For: return loop(statement);
    case StatementKind::Return:
    case StatementKind::Stop:
    case StatementKind::Goto: return leave(statement);
    case StatementKind::StartOver: return start_over(statement.span);
    case StatementKind::Limit: return limit(sentence(statement.sentence), statement.span);
    case StatementKind::Call:
      if (call(*statement.target) && is_builtin(*statement.target->operands[0])) {
        refuse("type", "the result of this call is not used", statement.span);
      }
      return;
    case StatementKind::Say:
      core::Remark said{machine.here(), sentence(statement.sentence), statement.span};
      if (said.when != kFalse) machine.context.says.push_back(std::move(said));
  }
}

void Elaborator::limit(core::Sentence sentence, const Span& span) {
  Machine::Context& context = machine.context;
  if (!context.may_write)
    refuse("type", "'limit' cuts a step, but is reached from a guard, a property or a constant", span);
  const Expr when = pool_.both(machine.here(), pool_.negate(context.cut));
  if (when != kFalse) context.limits.push_back({when, std::move(sentence), span});
  context.cut = pool_.either(context.cut, machine.here());
}

void Elaborator::branch(const syntax::Statement& statement) {
  const Expr test = condition(*statement.value);
  Expr& path = machine.context.path;
  const Expr before = path;
  bool left_early = false;
  const auto arm = [&](Expr when, const syntax::Block& block) {
    const Expr entered = path = pool_.both(before, when);
    run_scoped(block);
    left_early = left_early || path != entered;
    return path;
  };
  const Expr then = arm(test, statement.body);
  const Expr otherwise = arm(pool_.negate(test), statement.otherwise);
  path = left_early ? pool_.either(then, otherwise) : before;
}

void Elaborator::loop(const syntax::Statement& statement) {
  Machine::Context& context = machine.context;
  if (std::ranges::all_of(types(statement.binders), [](const Type* type) { return type->symmetric < 0; })) {
    return for_each(statement.binders, [&](const Binding&) { run(statement.body); });
  }
  // No round comes before another, so a limit in one must not hide an error or a limit in the next.
  const Expr cut_before = context.cut;
  Expr cut_in_any = cut_before;
  context.loops.emplace_back(statement.span, machine.births());
  for_each(statement.binders, [&](const Binding&) {
    context.loops.back().next_round();
    run(statement.body);
    cut_in_any = pool_.either(cut_in_any, std::exchange(context.cut, cut_before));
  });
  context.loops.pop_back();
  context.cut = cut_in_any;
}

// Init blocks and histories are left out, so a model that has any must not do this.
void Elaborator::start_over(const Span& span) {
  const auto reset = [&](const Place& all) { machine.write(all, machine.start_of(all), span); };
  for (const Symbol* symbol : symbols_.all()) {
    if (symbol->kind() == Declared::Var || symbol->kind() == Declared::Process) reset(symbol->place);
    for (const auto& [name, variable] : symbol->variables) reset(variable.first);
  }
  for (const Symbol* watch : watches) {
    for_each(actor_indices(*watch), span, [&](const Binding& instance) {
      const Scoped own(frame, {.owner = watch, .instance = instance});
      bind(watch->actor->declaration->indices, instance);
      machine.write(at(watch->place, instance, span), evaluate_as(*watch->declaration->value, watch->type), span);
    });
  }
}

void Elaborator::go_to(Int stage, const Span& span) {
  const Place& position = frame.position.value();
  machine.write(position, machine.constant(position.type, stage), span);
}

void Elaborator::leave(const syntax::Statement& statement) {
  if (machine.context.loops.size() > frame.outer_loops) {
    refuse("order-dependent", "leaving a loop early depends on its order, and a symmetric type has none",
           statement.span, "use exists or forall, or make the member a parameter of the action");
  }
  if (statement.kind != StatementKind::Return) {
    if (!frame.position) refuse("type", "'stop' and 'goto' can only stand directly in a process", statement.span);
    go_to(statement.kind == StatementKind::Stop ? 0 : stage_named(*frame.owner->declaration, statement.name),
          statement.span);
  } else if (frame.position) {
    refuse("type", "a process cannot return", statement.span, "end it with 'stop'");
  } else if ((frame.result_type != nullptr) != static_cast<bool>(statement.value)) {
    refuse("type", statement.value ? "there is no result to return here" : "this must return a value", statement.span);
  } else if (statement.value) {
    const Value value = evaluate_as(*statement.value, frame.result_type);
    const Expr path = machine.context.path;
    if (path != kFalse) frame.result = frame.result ? machine.choose(path, value, *frame.result) : value;
  }
  machine.context.path = kFalse;
}

}  // namespace kr::compile
