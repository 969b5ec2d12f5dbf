#include "language/evaluate/claim.hpp"

#include "base/text.hpp"
#include "language/compile/idioms.hpp"
#include "language/compile/properties.hpp"
#include "language/compile/temporal.hpp"
#include "language/evaluate/grounds.hpp"
#include "language/evaluate/stepper.hpp"

namespace kr::evaluate {
namespace {

// Binds the variables of a case, and gives what stands under them.
const syntax::Expr& open_cases(Lowering& lowering, const Symbol& symbol) {
  const auto open = [&](const syntax::Binders& binders) {
    lowering.bind(binders, lowering.variables(lowering.types_of(binders)));
  };
  open(symbol.declaration->step.parameters);
  const syntax::Expr* formula = symbol.declaration->value.get();
  for (; symbol.kind() == Declared::Liveness && formula->kind == syntax::Expr::Kind::Quantifier;
       formula = formula->operands[0].get())
    open(formula->binders);
  return *formula;
}

bool uses_old(const Lowering& lowering, const syntax::Expr& expr, const Symbol& owner) {
  if (expr.kind == syntax::Expr::Kind::Call && expr.operands[0]->text == "old" &&
      compile::is_builtin(*expr.operands[0], lowering.symbols, owner)) {
    return true;
  }
  return std::ranges::any_of(expr.operands,
                             [&](const syntax::ExprPtr& part) { return uses_old(lowering, *part, owner); });
}

// Whether the condition is true for some values of the variables that have been bound since the first `outer`.
Node for_some(Lowering& lowering, size_t outer, Node condition) {
  for (auto& locals = lowering.frame.locals; locals.size() > outer; locals.pop_back())
    condition = condition == nullptr ? nullptr : lowering.terms.exists(locals.back().value.term, condition);
  return condition;
}

// The left side of the outermost `implies` or `leadsto`, if there is one.
Node implied_trigger(Lowering& lowering, const syntax::Expr& expr) {
  using Form = syntax::Expr::Kind;
  if (expr.kind == Form::Temporal ? expr.operands.size() > 1
                                  : expr.kind == Form::Chain && expr.names[0].text == "implies")
    return lowering.condition(*expr.operands[0]);
  if (expr.kind != Form::Quantifier || expr.text != "forall") return nullptr;
  const size_t outer = lowering.frame.locals.size();
  lowering.bind(expr.binders, lowering.variables(lowering.types_of(expr.binders)));
  return for_some(lowering, outer, implied_trigger(lowering, *expr.operands[0]));
}

}  // namespace

core::Property outline_of(Lowering& lowering, const Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  const Lowering::Activation activation(lowering, symbol);
  core::Property property = compile::heading_of(symbol);
  property.applies = !declaration.step.guard || lowering.constant(*declaration.step.guard, Kind::Bool) != 0;
  property.declares_trigger = static_cast<bool>(declaration.clauses.trigger);
  property.of_steps = symbol.kind() == Declared::Rate || uses_old(lowering, *declaration.value, symbol);
  if (symbol.kind() == Declared::Rate) property.claim = core::Claim::Rate;
  if (symbol.kind() != Declared::Liveness) return property;
  const syntax::Expr& formula = open_cases(lowering, symbol);
  property.claim = compile::claim_of(formula);
  // Any wait that ends is within this one. The variables stand at their first case.
  if (property.claim == core::Claim::Deadline && lowering.constant(*formula.operands[2], Kind::Duration) == kUnbounded)
    property.claim = core::Claim::LeadsTo;
  return property;
}

Claim::Claim(Lowering& lowering, const Symbol& symbol)
    : outline(outline_of(lowering, symbol)),
      lowering_(lowering),
      symbol_(symbol),
      condition_(lowering.terms.truth(true)),
      assuming_(condition_),
      blame_(lowering.terms.constant(0)),
      time_(blame_),
      most_(blame_),
      weight_(lowering.terms.constant(1)) {
  const syntax::PropertyClauses& clauses = symbol.declaration->clauses;
  const Lowering::Activation activation(lowering, symbol);
  const syntax::Expr& formula = open_cases(lowering, symbol);
  for (const auto& [name, variable] : lowering.frame.locals) {
    names_.emplace_back(name);
    dimensions.push_back(variable.type);
    variables_.push_back(variable.term);
  }
  Terms& terms = lowering.terms;
  Node premise = terms.truth(true);
  if (symbol.kind() == Declared::Rate) {
    lower_rate(*symbol.declaration);
  } else if (symbol.kind() == Declared::Liveness) {
    const bool has_premise = formula.operands.size() > 1;
    if (has_premise) premise = lowering.condition(*formula.operands[0]);
    condition_ = lowering.condition(*formula.operands[has_premise ? 1 : 0]);
    if (formula.operands.size() > 2)
      time_ = lowering.evaluate_as(*formula.operands[2], lowering.types.basic(Kind::Duration)).term;
    awaited_ = formula.names[0].text;
  } else {
    condition_ = lowering.condition(formula);
  }
  if (clauses.assuming) assuming_ = lowering.condition(*clauses.assuming);
  if (clauses.blame) blame_ = lowering.evaluate_as(*clauses.blame, lowering.types.basic(Kind::Origin)).term;
  outcome_ = lowering.sentence(clauses.outcome);
  const auto query = [&](Node condition) { return std::make_unique<Query>(lowering.machine, variables_, condition); };
  met_ = query(condition_);
  unmet_ = query(terms.negate(condition_));
  waiting_ = query(terms.all({premise, terms.negate(condition_)}));
}

void Claim::lower_rate(const syntax::Declaration& declaration) {
  const syntax::PropertyClauses& clauses = declaration.clauses;
  const auto term = [&](const syntax::Expr& expr, Kind kind) {
    return lowering_.evaluate_as(expr, lowering_.types.basic(kind)).term;
  };
  most_ = term(*clauses.most, Kind::Int);
  time_ = term(*clauses.window, Kind::Duration);
  if (clauses.weight) weight_ = term(*clauses.weight, Kind::Int);
  const syntax::Expr& counted = *declaration.value;
  if (clauses.counts_steps) {
    condition_ = lowering_.condition(counted);
    return;
  }
  const bool called = counted.kind == syntax::Expr::Kind::Call;
  const Lowering::Meaning meaning = lowering_.meaning(called ? *counted.operands[0] : counted);
  const Symbol& action = *meaning.symbol->actor->behaviours.at(meaning.symbol->name());
  counted_ = action.declaration->step.name.span;
  counted_indices_ = terms_of(meaning.indices);
  const std::vector<const Type*> types = lowering_.parameters_of(action);
  for (size_t i = 0; called && i < types.size(); ++i)
    counted_arguments_.push_back(lowering_.evaluate_as(*counted.operands[i + 1], types[i]).term);
}

Int Claim::value(Node term, Case choice) {
  const Bound bound(variables_, choice);
  return lowering_.machine.value(term);
}

bool Claim::counts(Case choice, const Family& family, std::span<const Int> binding) {
  if (!counted_) return value(condition_, choice) != 0;
  const auto given = [&](Node term) { return value(term, choice); };
  return same_site(*counted_, family.span) &&
         std::ranges::equal(counted_indices_, binding.first(counted_indices_.size()), {}, given) &&
         std::ranges::equal(counted_arguments_, binding.last(counted_arguments_.size()), {}, given);
}

std::optional<Origin> Claim::blamed(Case choice) {
  const Int origin = value(blame_, choice);
  return origin == 0 ? std::nullopt : std::optional(lowering_.names.origins[origin]);
}

std::optional<bool> Claim::is_triggered() {
  if (!trigger_) {
    const Lowering::Activation activation(lowering_, symbol_);
    const syntax::Expr& formula = open_cases(lowering_, symbol_);
    const syntax::ExprPtr& declared = symbol_.declaration->clauses.trigger;
    const bool may_imply = symbol_.kind() == Declared::Invariant || symbol_.kind() == Declared::Liveness;
    const Node implied = may_imply && !declared ? implied_trigger(lowering_, formula) : nullptr;
    trigger_ = for_some(lowering_, 0, declared ? lowering_.condition(*declared) : implied);
  }
  return *trigger_ == nullptr ? std::nullopt : std::optional(lowering_.machine.value(*trigger_) != 0);
}

std::vector<std::string> Claim::values(Case choice, bool must_succeed) {
  const Bound bound(variables_, choice);
  std::vector<std::string> texts;
  for (const Phrase& phrase : outcome_) {
    if (must_succeed) lowering_.machine.cells(phrase.value, "no-value");
    texts.push_back(lowering_.machine.say({phrase}));
  }
  return texts;
}

std::string Claim::outcome(Case choice) {
  const Bound bound(variables_, choice);
  if (!outcome_.empty()) return lowering_.machine.say(outcome_);
  std::vector<std::string> chosen;
  for (size_t i = 0; i < choice.size(); ++i)
    chosen.push_back(names_[i] + " = " + lowering_.types.spell(dimensions[i], choice[i]));
  if (outline.kind == core::PropertyKind::Liveness) return compile::what_is_awaited(outline.claim, awaited_, chosen);
  const std::string where = chosen.empty() ? "" : ", where " + join(chosen);
  if (outline.kind == core::PropertyKind::Rate) return "These are the steps that it counts" + where + ".";
  if (const std::string grounds = grounds_of(lowering_, condition_); !grounds.empty())
    return "At the end, " + grounds + ".";
  return std::string("At the end, the condition is ") + (value(condition_, choice) != 0 ? "true" : "false") + where +
         ".";
}

}  // namespace kr::evaluate
