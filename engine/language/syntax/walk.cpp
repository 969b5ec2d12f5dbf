#include "language/syntax/walk.hpp"

namespace kr::syntax {

void Walk::through(ExprPtr& expr) const {
  if (!expr) return;
  through(expr->binders);
  for (ExprPtr& operand : expr->operands) through(operand);
  if (on_expression) on_expression(expr);
}

void Walk::through(TypePtr& type) const {
  if (!type) return;
  all(type->first, type->last, type->index, type->element);
  if (on_type) on_type(type);
}

void Walk::through(Binders& binders) const {
  for (Binder& binder : binders) through(binder.type);
}

void Walk::through(Sentence& sentence) const {
  for (Phrase& phrase : sentence) through(phrase.value);
}

void Walk::through(Block& block) const {
  for (Statement& each : block)
    all(each.type, each.target, each.value, each.binders, each.body, each.otherwise, each.sentence);
  if (on_block) on_block(block);
}

void Walk::through(Step& step) const { all(step.parameters, step.guard, step.after, step.within, step.body); }

void Walk::through(Declaration& declaration) const {
  PropertyClauses& clauses = declaration.clauses;
  all(declaration.type, declaration.value, declaration.named, declaration.history, declaration.indices,
      declaration.step, declaration.sentence, clauses.trigger, clauses.blame, clauses.outcome, clauses.assuming,
      clauses.most, clauses.window, clauses.weight);
  for (std::vector<Step>& stage : declaration.stages) {
    for (Step& step : stage) through(step);
  }
  for (Declaration& member : declaration.members) through(member);
}

void Walk::through(OperatorDeclaration& declaration) const {
  all(declaration.spec, declaration.status, declaration.times, declaration.options, declaration.body);
  for (ExprPtr& rule : declaration.rules) through(rule);
  for (Declaration& variable : declaration.memory) through(variable);
}

}  // namespace kr::syntax
