#include "language/evaluate/effects.hpp"

namespace kr::evaluate {
namespace {

const syntax::Expr& root_of(const syntax::Expr& path) {
  const bool goes_on = path.kind == syntax::Expr::Kind::Member || path.kind == syntax::Expr::Kind::Index;
  return goes_on ? root_of(*path.operands[0]) : path;
}

// What the statement assigns to, or calls a method of that changes it.
const syntax::Expr* changed_by(const syntax::Statement& statement) {
  if (statement.kind == syntax::Statement::Kind::Assign) return statement.target.get();
  if (statement.kind != syntax::Statement::Kind::Call) return nullptr;
  const syntax::Expr& callee = *statement.target->operands[0];
  return callee.kind == syntax::Expr::Kind::Member ? &callee : nullptr;
}

}  // namespace

const Symbol* Effects::callee(const syntax::Expr& expr, const Symbol& owner) const {
  const Symbol* symbol = symbols_.find(root_of(expr).text, owner);
  if (symbol != nullptr && expr.kind == syntax::Expr::Kind::Member) {
    const auto member = symbol->members.find(expr.text);
    symbol = member == symbol->members.end() ? nullptr : member->second;
  }
  return symbol != nullptr && symbol->kind() == Declared::Func ? symbol : nullptr;
}

bool Effects::of(const syntax::Expr& expr, const Symbol& owner) {
  if (expr.operands.empty()) return false;
  if (const auto known = known_.find(&expr); known != known_.end()) return known->second;
  const Symbol* function = expr.kind == syntax::Expr::Kind::Call ? callee(*expr.operands[0], owner) : nullptr;
  const bool found = (function != nullptr && of(*function)) ||
                     std::ranges::any_of(expr.operands, [&](const syntax::ExprPtr& part) { return of(*part, owner); });
  return known_[&expr] = found;
}

bool Effects::of(const Symbol& function) {
  const auto [known, fresh] = known_.try_emplace(&function, true);
  if (!fresh) return known->second;
  const bool found = of(function.declaration->step.body, function, {});
  return known_[&function] = found;
}

bool Effects::of(const syntax::Block& block, const Symbol& owner, std::vector<std::string_view> locals) {
  using Form = syntax::Statement::Kind;
  for (const syntax::Statement& statement : block) {
    const syntax::Expr* changed = changed_by(statement);
    if (statement.kind == Form::Say || statement.kind == Form::Limit || statement.kind == Form::StartOver ||
        (changed != nullptr && std::ranges::find(locals, root_of(*changed).text) == locals.end()) ||
        (statement.target && of(*statement.target, owner)) || (statement.value && of(*statement.value, owner)) ||
        of(statement.body, owner, locals) || of(statement.otherwise, owner, locals)) {
      return true;
    }
    if (statement.kind == Form::Var) locals.push_back(statement.name.text);
  }
  return false;
}

}  // namespace kr::evaluate
