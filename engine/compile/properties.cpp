#include "compile/properties.hpp"

namespace kr::compile {
namespace {

using Form = syntax::Expr::Kind;

bool is_forall(const syntax::Expr& expr) { return expr.kind == Form::Quantifier && expr.text == "forall"; }

// Where the left side of the outermost `implies` is true for some binding.
std::optional<Expr> default_trigger(Elaborator& elaborator, const syntax::Expr& expr) {
  if (expr.kind == Form::Chain && expr.names[0].text == "implies") return elaborator.condition(*expr.operands[0]);
  if (!is_forall(expr)) return {};
  std::optional<Expr> some;
  elaborator.for_each(expr.binders, [&](const Binding&) {
    if (const auto one = default_trigger(elaborator, *expr.operands[0])) {
      some = elaborator.machine.pool.either(some.value_or(kFalse), *one);
    }
  });
  return some;
}

void check_liveness(Elaborator& elaborator, const syntax::Expr& expr) {
  if (is_forall(expr)) {
    return elaborator.for_each(expr.binders, [&](const Binding&) { check_liveness(elaborator, *expr.operands[0]); });
  }
  if (expr.kind != Form::Temporal) {
    elaborator.condition(expr);
    refuse("type", "a liveness property needs eventually, leadsto, always eventually or eventually always", expr.span);
  }
  const Types& types = elaborator.machine.types;
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    elaborator.evaluate_as(*expr.operands[i], types.basic(i < 2 ? Kind::Bool : Kind::Duration));
  }
}

void check_rate(Elaborator& elaborator, const syntax::Declaration& rate) {
  const Symbol* counted = elaborator.meaning(*rate.value).symbol;
  if (counted == nullptr || (counted->kind() != Declared::Action && counted->kind() != Declared::Process)) {
    refuse("type", "a rate counts the steps of an action, such as kubelet.restart", rate.value->span);
  }
  elaborator.constant(*rate.clauses.most, elaborator.machine.types.basic(Kind::Int));
  elaborator.constant(*rate.clauses.window, elaborator.machine.types.basic(Kind::Duration));
}

void add_case(Elaborator& elaborator, const syntax::Declaration& declaration, core::Property& property) {
  Machine& machine = elaborator.machine;
  const syntax::PropertyClauses& clauses = declaration.clauses;
  const bool invariant = property.kind == core::PropertyKind::Invariant;
  machine.context.may_use_old = invariant;
  core::Property::Case result{elaborator.condition(*declaration.value)};
  property.of_steps = machine.context.may_use_old = elaborator.used_old;

  std::optional<Expr> trigger;
  if (clauses.trigger) {
    if (!invariant) refuse("type", "a reachable property has no trigger", clauses.trigger->span);
    trigger = elaborator.condition(*clauses.trigger);
  } else if (invariant) {
    const Scoped reported_already(machine.context.errors, {});
    trigger = default_trigger(elaborator, *declaration.value);
  }
  if (trigger) property.trigger = machine.pool.either(property.trigger.value_or(kFalse), *trigger);

  if (clauses.blame) {
    const Range origin =
        machine.pool.range(elaborator.constant(*clauses.blame, machine.types.basic(Kind::Origin)).scalar());
    machine.twins.mark_significant(Kind::Origin, origin);
    result.blame = static_cast<int>(origin.lo);
  }
  result.outcome = elaborator.sentence(clauses.outcome);
  property.cases.push_back(std::move(result));
}

}  // namespace

core::Property build_property(Elaborator& elaborator, const Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  const Elaborator::Activation activation(elaborator, symbol);
  Machine& machine = elaborator.machine;
  core::Property property{
      .name = symbol.name(),
      .kind = static_cast<core::PropertyKind>(static_cast<int>(symbol.kind()) - static_cast<int>(Declared::Invariant)),
      .comment = declaration.comment,
      .span = symbol.span(),
      .by_default = !declaration.optional,
      .advice = declaration.clauses.advice};
  if (const syntax::ExprPtr& when = declaration.step.guard) {
    property.applies = elaborator.constant(*when, machine.types.basic(Kind::Bool)).scalar() == kTrue;
  }
  elaborator.used_old = false;
  elaborator.for_each(declaration.step.parameters, [&](const Binding&) {
    if (property.kind == core::PropertyKind::Liveness) return check_liveness(elaborator, *declaration.value);
    if (property.kind == core::PropertyKind::Rate) return check_rate(elaborator, declaration);
    add_case(elaborator, declaration, property);
  });
  property.errors = std::move(machine.context.errors);
  return property;
}

}  // namespace kr::compile
