// Calls: of functions, which are inlined; of built-ins; and of the methods of sets and queues.
#include <fmt/core.h>

#include "base/text.hpp"
#include "language/compile/collections.hpp"
#include "language/compile/elaborator.hpp"
#include "language/compile/idioms.hpp"

namespace kr::compile {
namespace {

using Form = syntax::Expr::Kind;

bool always_returns(const syntax::Block& block) {
  return std::ranges::any_of(block, [](const syntax::Statement& statement) {
    if (statement.kind != syntax::Statement::Kind::If) return statement.kind == syntax::Statement::Kind::Return;
    return always_returns(statement.body) && always_returns(statement.otherwise);
  });
}

void require_arguments(const syntax::Expr& call, size_t count) {
  if (call.operands.size() == count + 1) return;
  refuse(
      "type",
      fmt::format("{} takes {}, not {}", call.operands[0]->text, counted(count, "argument"), call.operands.size() - 1),
      call.span);
}

}  // namespace

void Elaborator::check_function(Symbol& function) {
  if (is_trusted(function)) return;
  const Activation activation(*this, function);
  machine.context.may_write = true;
  machine.context.caller_path = kFalse;
  const auto placeholders = [&](const std::vector<const Type*>& types) {
    Binding values;
    for (const Type* type : types) values.push_back(machine.placeholder(type));
    return values;
  };
  const Binding arguments = placeholders(types(function.declaration->step.parameters));
  invoke(function, placeholders(actor_indices(function)), arguments, function.span());
}

std::optional<Value> Elaborator::invoke(Symbol& function, const Binding& instance, const Binding& arguments,
                                        const Span& span) {
  const syntax::Declaration& declaration = *function.declaration;
  if (!calling_.insert(&function).second) {
    refuse("cycle", fmt::format("'{}' calls itself, which a model's functions cannot", function.name()), span);
  }
  Machine::Context& context = machine.context;
  const Scoped caller_path(context.caller_path, machine.here());
  const Scoped path(context.path, kTrue);
  const Scoped no_old(context.may_use_old, false);
  const Scoped callee(frame, {.owner = &function, .instance = instance, .outer_loops = context.loops.size()});
  frame.result_type = declaration.type ? type(*declaration.type) : nullptr;
  if (frame.result_type != nullptr && !always_returns(declaration.step.body)) {
    refuse("type", fmt::format("'{}' can end without returning a value", function.name()), function.span());
  }
  if (!instance.empty()) bind(function.actor->declaration->indices, instance);
  bind(declaration.step.parameters, arguments);
  run(declaration.step.body);
  calling_.erase(&function);
  if (frame.result_type == nullptr) return {};
  return frame.result ? frame.result : machine.placeholder(frame.result_type);
}

// Guards ask the same questions over and over, under nested quantifiers. Where nothing can change, one answer will do.
std::optional<Value> Elaborator::recall(Symbol& function, const Binding& instance, const Binding& arguments,
                                        const Span& span) {
  Machine::Context& context = machine.context;
  const bool only_asks = !context.may_write && context.written.empty() && context.cut == kFalse &&
                         context.loops.empty() && context.held_reads == nullptr && !context.reads_old &&
                         !context.only_shown;
  if (!only_asks || !state_complete || machine.here() == kFalse) return invoke(function, instance, arguments, span);

  std::pair<const Symbol*, Cells> question{&function, {}};
  for (const Binding* values : {&instance, &arguments}) {
    for (const Value& value : *values) std::ranges::copy(value.cells, std::back_inserter(question.second));
  }
  auto known = answers_.find(question);
  if (known == answers_.end()) {
    const Scoped any_caller(context.caller_path, kTrue);
    const Scoped any_path(context.path, kTrue);
    const Scoped own_errors(context.errors, {});
    const Scoped own_parameters(parameters_read, {});
    std::optional<Value> result = invoke(function, instance, arguments, span);
    known = answers_.emplace(std::move(question), Answer{std::move(result), context.errors, parameters_read}).first;
  }
  const Answer& answer = known->second;
  for (const core::Remark& error : answer.errors) machine.fail_if(error.when, error.span, error.sentence);
  parameters_read.insert(answer.parameters.begin(), answer.parameters.end());
  return answer.result;
}

bool Elaborator::is_builtin(const syntax::Expr& callee) { return compile::is_builtin(callee, symbols_, *frame.owner); }

std::optional<Value> Elaborator::call(const syntax::Expr& expr) {
  const syntax::Expr& callee = *expr.operands[0];
  if (is_builtin(callee)) return builtin(expr);
  if (callee.kind == Form::Member) {
    if (const Meaning receiver = meaning(*callee.operands[0]); receiver.place) return method(expr, *receiver.place);
  }
  const Meaning found = meaning(callee);
  if (found.symbol == nullptr || found.symbol->kind() != Declared::Func) {
    refuse("type", fmt::format("'{}' is not a function", callee.text), callee.span);
  }
  Symbol& function = *found.symbol;
  if (found.indices.size() < actor_indices(function).size()) {
    refuse("type", fmt::format("say which {0} is meant: {0}[...].{1}", function.actor->name(), function.name()),
           callee.span);
  }
  const std::vector<const Type*> wanted = [&] {
    const Activation signature(*this, function);
    return types(function.declaration->step.parameters);
  }();
  require_arguments(expr, wanted.size());
  Binding arguments;
  for (size_t i = 0; i < wanted.size(); ++i) arguments.push_back(evaluate_as(*expr.operands[i + 1], wanted[i]));
  return recall(function, found.indices, arguments, expr.span);
}

Value Elaborator::builtin(const syntax::Expr& expr) {
  const std::string& name = expr.operands[0]->text;
  if (name == "min" || name == "max") {
    if (expr.operands.size() < 3) require_arguments(expr, 2);
    Value result = evaluate(*expr.operands[1]);
    for (size_t i = 2; i < expr.operands.size(); ++i) {
      result = machine.arithmetic(name == "min" ? Op::Min : Op::Max, result, evaluate(*expr.operands[i]), expr.span);
    }
    return result;
  }
  require_arguments(expr, 1);
  const syntax::Expr& argument = *expr.operands[1];
  if (name == "unused")
    return machine.boolean(unused(machine.unwrap(evaluate(argument), argument.span), argument.span));
  if (name == "old") {
    if (!machine.context.may_use_old)
      refuse("type", "old() can only stand directly in an invariant, after 'eventually always', or in a rate's steps",
             expr.span);
    used_old = true;
    const Scoped before(machine.context.reads_old, true);
    const Scoped not_twice(machine.context.may_use_old, false);
    return evaluate(argument);
  }
  return machine.boolean(running(argument));
}

Expr Elaborator::running(const syntax::Expr& argument) {
  const auto is_process = [](const Meaning& found) {
    return found.symbol != nullptr && found.symbol->kind() == Declared::Process;
  };
  if (argument.kind == Form::Member) {
    if (const Meaning process = meaning(*argument.operands[0]); is_process(process)) {
      const Int stage = stage_named(*process.symbol->declaration, {argument.text, argument.span});
      return pool_.equal(position_of(process, argument.span), pool_.constant(stage));
    }
  }
  const Meaning process = meaning(argument);
  if (!is_process(process)) refuse("type", "running() needs a process", argument.span);
  return pool_.negate(pool_.equal(position_of(process, argument.span), pool_.constant(0)));
}

Expr Elaborator::position_of(const Meaning& process, const Span& span) {
  const Value position = machine.read(at(process.symbol->place, process.indices, span));
  if (position.type->is(Kind::Array)) refuse("type", "say which instance of the process is meant, with [...]", span);
  return position.scalar();
}

Expr Elaborator::unused(const Value& member, const Span& span) {
  if (!member.type->is(Kind::Symmetric) && !(member.type->is(Kind::Enum) && frame.owner->in_library))
    refuse("type", "unused() needs a member of a symmetric type", span);
  // Until then only types are wanted, and any unknown truth will do. Each must differ, or they would cancel.
  if (!state_complete) return pool_.slot(-static_cast<int>(work_), {0, 1});
  const std::vector<core::Slot>& slots = machine.model.slots;
  spend(slots.size(), span);
  const int type = member.type->symmetric;
  Expr in_use = kFalse;
  for (int slot = 0; slot < std::ssize(slots); ++slot) {
    const Expr value = machine.before_step(slot);
    if (slots[slot].type == member.type || slots[slot].type->element == member.type)
      in_use = pool_.either(in_use, pool_.equal(value, member.scalar()));
    for (const core::Coordinate& at : slots[slot].coordinates) {
      if (at.type != type) continue;
      const Expr its_own = pool_.equal(member.scalar(), pool_.constant(at.member));
      const Expr vacant = pool_.equal(value, pool_.constant(slots[slot].range.lo));
      in_use = pool_.either(in_use, pool_.both(its_own, pool_.negate(vacant)));
    }
  }
  return pool_.negate(in_use);
}

std::optional<Value> Elaborator::method(const syntax::Expr& expr, const Place& receiver) {
  const syntax::Expr& callee = *expr.operands[0];
  const std::string& name = callee.text;
  const Type* type = receiver.type;
  std::vector<std::string> methods;
  if (is_set(type)) methods = {"add", "remove", "len"};
  if (type->is(Kind::Queue)) methods = {"push", "pop", "front", "len"};
  if (std::ranges::find(methods, name) == methods.end()) {
    refuse("unknown-name", fmt::format("{} has no method '{}'", type->name, name), callee.span,
           suggest_or_list(name, methods, "methods"));
  }
  require_arguments(expr, name == "add" || name == "remove" || name == "push" ? 1 : 0);
  if (name == "len") return length(machine, receiver);
  if (name == "front") return front(machine, receiver, callee.span);
  if (name == "pop") {
    pop(machine, receiver, callee.span);
  } else if (const syntax::Expr& argument = *expr.operands[1]; name == "push") {
    push(machine, receiver, evaluate(argument, type->element), callee.span);
  } else {
    const Place member = machine.element(receiver, evaluate(argument, type->index), argument.span);
    machine.write(member, machine.boolean(name == "add" ? kTrue : kFalse), callee.span);
  }
  return {};
}

}  // namespace kr::compile
