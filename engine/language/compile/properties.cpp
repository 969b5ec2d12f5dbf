#include "language/compile/properties.hpp"

#include "language/compile/temporal.hpp"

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

class CaseBuilder {
 public:
  CaseBuilder(Elaborator& elaborator, const syntax::Declaration& declaration, core::Property& property)
      : elaborator_(elaborator), machine_(elaborator.machine), declaration_(declaration), property_(property) {}

  // A case for each choice of `binders`, and of those of any `forall` around a temporal operator.
  void add_cases(const syntax::Binders& binders, const syntax::Expr& expr) {
    elaborator_.for_each(binders, [&](const Binding& binding) {
      const Scoped outer(choices_, choices_);
      for (size_t i = 0; i < binders.size(); ++i) choices_.emplace_back(binders[i].name.text, binding[i]);
      const bool quantified = property_.kind == PropertyKind::Liveness && is_forall(expr);
      quantified ? add_cases(expr.binders, *expr.operands[0]) : add_case(expr);
    });
  }

 private:
  using PropertyKind = core::PropertyKind;
  using Case = core::Property::Case;

  void add_case(const syntax::Expr& expr) {
    const syntax::PropertyClauses& clauses = declaration_.clauses;
    Case instance{kTrue};
    std::optional<Expr> trigger;
    if (property_.kind == PropertyKind::Liveness) {
      trigger = liveness(expr, instance);
    } else if (property_.kind == PropertyKind::Rate) {
      property_.claim = core::Claim::Rate;
      read_rate(elaborator_, declaration_, instance);
    } else {
      trigger = safety(expr, instance);
    }
    property_.of_steps = elaborator_.used_old || property_.kind == PropertyKind::Rate;
    const Scoped over_steps(machine_.context.may_use_old, property_.of_steps);
    if (clauses.trigger) {
      if (property_.kind == PropertyKind::Reachable)
        refuse("type", "a reachable property has no trigger", clauses.trigger->span);
      trigger = elaborator_.condition(*clauses.trigger);
      property_.declares_trigger = true;
    }
    if (trigger) property_.trigger = machine_.pool.either(property_.trigger.value_or(kFalse), *trigger);
    if (clauses.blame) instance.blame = blame(*clauses.blame);
    if (!clauses.outcome.empty()) instance.outcome = elaborator_.sentence(clauses.outcome);
    for (const auto& [name, value] : choices_) {
      const auto member = static_cast<int>(machine_.pool.range(value.scalar()).lo);
      if (value.type->symmetric >= 0 && member >= 0) instance.members.push_back({value.type->symmetric, member, 0});
    }
    property_.cases.push_back(std::move(instance));
  }

  std::optional<Expr> safety(const syntax::Expr& expr, Case& instance) {
    const bool invariant = property_.kind == PropertyKind::Invariant;
    const Scoped over_steps(machine_.context.may_use_old, invariant);
    instance.condition = elaborator_.condition(expr);
    if (!invariant || declaration_.clauses.trigger) return {};
    const Scoped reported_already(machine_.context.errors, {});
    return default_trigger(elaborator_, expr);
  }

  std::optional<Expr> liveness(const syntax::Expr& expr, Case& instance) {
    const std::optional<Expr> trigger = read_liveness(elaborator_, expr, property_, instance);
    if (property_.cases.empty()) first_claim_ = property_.claim;
    if (property_.claim != first_claim_) refuse("type", "the deadline is unbounded in only some cases", expr.span);
    if (const syntax::ExprPtr& assuming = declaration_.clauses.assuming) {
      if (property_.claim == core::Claim::Deadline)
        refuse("type", "'assuming' speaks of the long run, so it cannot go with a deadline", assuming->span);
      instance.assuming = elaborator_.condition(*assuming);
    }

    std::vector<std::string> chosen;
    for (const auto& [name, value] : choices_)
      chosen.push_back(name + " = " + machine_.types.spell(value.type, machine_.pool.range(value.scalar()).lo));
    instance.outcome = {{what_is_awaited(property_.claim, expr.names[0].text, chosen)}};
    return trigger;
  }

  int blame(const syntax::Expr& expr) {
    const Range origin = machine_.pool.range(elaborator_.constant(expr, machine_.types.basic(Kind::Origin)).scalar());
    machine_.twins.mark_significant(Kind::Origin, origin);
    return static_cast<int>(origin.lo);
  }

  Elaborator& elaborator_;
  Machine& machine_;
  const syntax::Declaration& declaration_;
  core::Property& property_;
  std::vector<std::pair<std::string, Value>> choices_;
  core::Claim first_claim_{};
};

}  // namespace

core::Property heading_of(const Symbol& symbol) {
  return {
      .name = symbol.name(),
      .kind = static_cast<core::PropertyKind>(static_cast<int>(symbol.kind()) - static_cast<int>(Declared::Invariant)),
      .comment = symbol.declaration->comment,
      .span = symbol.span(),
      .by_default = !symbol.declaration->optional,
      .advice = symbol.declaration->clauses.advice};
}

core::Property build_property(Elaborator& elaborator, const Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  const Elaborator::Activation activation(elaborator, symbol);
  Machine& machine = elaborator.machine;
  core::Property property = heading_of(symbol);
  if (const syntax::ExprPtr& when = declaration.step.guard) {
    property.applies = elaborator.constant(*when, machine.types.basic(Kind::Bool)).scalar() == kTrue;
  }
  elaborator.used_old = false;
  CaseBuilder(elaborator, declaration, property).add_cases(declaration.step.parameters, *declaration.value);
  property.errors = std::move(machine.context.errors);
  return property;
}

}  // namespace kr::compile
