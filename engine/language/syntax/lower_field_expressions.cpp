// Expressions, and the comparisons that Kubernetes would write with a string.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "language/syntax/field_lowering.hpp"

namespace kr::syntax {
namespace {

std::vector<std::string> values_of(const Entity& of_enum) {
  std::vector<std::string> values;
  for (const Binder& value : of_enum.declaration->indices) values.push_back(value.name.text);
  return values;
}

bool has_value(const Entity* type, const std::string& value) {
  return type != nullptr && type->is(Declaration::Kind::Enum) && std::ranges::count(values_of(*type), value) > 0;
}

}  // namespace

ExprPtr made(Expr::Kind kind, const Span& span, std::string text, std::vector<ExprPtr> operands) {
  return std::make_unique<Expr>(
      Expr{.kind = kind, .span = span, .text = std::move(text), .operands = std::move(operands)});
}

ExprPtr joined(ExprPtr left, const std::string& by, ExprPtr right) {
  if (!left || !right) return left ? std::move(left) : std::move(right);
  ExprPtr chain = made(Expr::Kind::Chain, right->span);
  chain->names.push_back({by, right->span});
  chain->operands.push_back(std::move(left));
  chain->operands.push_back(std::move(right));
  return chain;
}

ExprPtr call_of(const Field& field, ExprPtr object) {
  ExprPtr call = made(Expr::Kind::Call, object->span);
  call->operands.push_back(made(Expr::Kind::Name, object->span, field.function->name()));
  call->operands.push_back(std::move(object));
  return call;
}

FieldLowering::Typing FieldLowering::expression(ExprPtr& expr) {
  using Form = Expr::Kind;
  if (!expr) return {};
  switch (expr->kind) {
    case Form::String: return {{.basic = "string"}};
    case Form::Name: return name(*expr);
    case Form::Member:
    case Form::Index:
    case Form::Call: return path(expr);
    case Form::Quantifier:
    case Form::Comprehension: return quantifier(*expr);
    case Form::Chain:
      if (!is_one_of(expr->names[0].text, {"==", "!=", "in"})) break;
      expr->names[0].text == "in" ? membership(expr) : comparison(expr);
      return {};
    default: break;
  }
  std::vector<Typing> operands;
  for (ExprPtr& operand : expr->operands) operands.push_back(expression(operand));
  if (expr->kind == Form::Struct) return operands[0];
  if (expr->kind != Form::If) return {};
  Typing either = operands[operands[1].sort.named != nullptr || operands[1].sort.element ? 1 : 2];
  for (const size_t arm : {1, 2}) {
    either.sort.is_optional |= operands[arm].sort.is_optional || expr->operands[arm]->kind == Form::None;
    either.is_memory |= operands[arm].is_memory;
  }
  return either;
}

FieldLowering::Typing FieldLowering::name(const Expr& expr) {
  if (const Local* found = local(expr)) return found->typing;
  const Entity* entity = sorts_.find(expr.text, from_);
  return entity == nullptr ? Typing{} : of_entity(*entity);
}

FieldLowering::Typing FieldLowering::of_entity(const Entity& entity) {
  using enum Declaration::Kind;
  const bool is_state = entity.is(Var) || entity.is(Watch);
  // The name of a type is no value of it, and may be one of an enum's.
  if (entity.is(Symmetric) || (entity.is(Alias) && !has_parts({.named = &entity}))) return {};
  if (!is_state && !entity.is(Param) && !entity.is(Const) && !entity.is(Input))
    return {{.named = &entity}, entity.is_actor()};
  const TypePtr& type = entity.declaration->type;
  return {type ? sorts_.of(*type, entity.home) : summary(entity).sort,
          is_state && (entity.home.actor != nullptr || !entity.home.in_library)};
}

FieldLowering::Typing FieldLowering::quantifier(Expr& expr) {
  const Scope scope(*this);
  bind(expr.binders);
  ExprPtr& body = expr.operands[0];
  const Typing element = expression(body);
  if (expr.kind == Expr::Kind::Comprehension) {
    refuse_kinds(expr.binders);
    return {{.element = std::make_shared<Sort>(element.sort)}, element.is_memory};
  }
  if (expr.text == "forall") {
    restrict_all(body, expr.binders);
  } else if (expr.text != "sum") {
    restrict_some(body, expr.binders);
  } else if (ExprPtr test = joined(kinds_of(expr.binders), "&&", objects_of(expr.binders))) {
    body = made(Expr::Kind::If, expr.span, {}, {test, body, made(Expr::Kind::Integer, expr.span)});
  }
  return {};
}

void FieldLowering::comparison(ExprPtr& expr) {
  ExprPtr& left = expr->operands[0];
  ExprPtr& right = expr->operands[1];
  const Typing of_left = expression(left);
  const Typing of_right = expression(right);
  require_same_kind(of_left.sort, of_right.sort, expr->names[0].span);
  reconcile(left, of_left, right, of_right);
  reconcile(right, of_right, left, of_left);
}

void FieldLowering::membership(ExprPtr& expr) {
  using Form = Expr::Kind;
  ExprPtr& one = expr->operands[0];
  ExprPtr& all = expr->operands[1];
  const Typing of_one = expression(one);
  if (all->kind == Form::Set) {
    const ExprPtr as_written = one;
    for (ExprPtr& listed : all->operands) {
      const Typing of_listed = expression(listed);
      one = as_written;
      reconcile(one, of_one, listed, of_listed);
    }
    return;
  }
  const bool is_path = all->kind == Form::Member;
  const Typing of_all = is_path ? path(all, &one) : expression(all);
  if (one) {
    // NoExecute in n.spec.taints[key], with quotes.
    if (of_all.field != nullptr && one->kind == Form::String) one->kind = Form::Name;
    return note_key(*one, of_all.is_memory);
  }
  // It has become the key.
  const Span span = expr->span;
  if (!of_all.sort.element) {
    expr = joined(all, "!=", made(Form::None, span));
    return;
  }
  expr = joined(made(Form::Call, span, {}, {made(Form::Member, span, "len", {all})}), ">", made(Form::Integer, span));
}

// Makes one side of a comparison fit the other, where that is a string.
void FieldLowering::reconcile(ExprPtr& expr, const Typing& typing, ExprPtr& other, const Typing& of_other) {
  using Form = Expr::Kind;
  if (Local* variable = local(*expr); variable != nullptr && !only_shown_) {
    variable->use.compared |= of_other.field != nullptr;
    variable->use.may_be_gone |= of_other.is_memory;
  }
  const Sort sort = sorts_.unfolded(typing.sort);
  const bool is_enum = sort.named != nullptr && sort.named->is(Declaration::Kind::Enum);
  const Field* its_name = fields_.find(typing.sort, kNameField);
  if (other->kind == Form::String && is_enum) {
    other->kind = other->text.empty() ? Form::None : Form::Name;
  } else if (other->kind == Form::String && typing.field != nullptr && sort.basic == "bool") {
    if (other->text != "True") {
      refuse("type", fmt::format("{} is true or false", typing.field->path), other->span, "compare it with false");
    }
    other->kind = Form::Boolean;
    other->number = 1;
  } else if (its_name != nullptr && of_other.sort.basic == "string") {
    const Span span = expr->span;
    ExprPtr text = call_of(*its_name, expr);
    expr = sort.is_optional
               ? made(Form::If, span, {}, {joined(expr, "==", made(Form::None, span)), made(Form::String, span), text})
               : std::move(text);
  }
  if (is_enum && typing.field != nullptr) require_value(*typing.field, *sort.named, *other);
}

// kubectl shows words for a pod that are no phase.
void FieldLowering::require_value(const Field& field, const Entity& of_enum, const Expr& value) const {
  if (value.kind != Expr::Kind::Name || has_value(&of_enum, value.text) || locals_.contains(value.text) ||
      sorts_.find(value.text, from_) != nullptr)
    return;
  std::string hint = suggest_or_list(value.text, values_of(of_enum), "values");
  for (const Field* other : fields_.of({.named = field.owner})) {
    if (has_value(fields_.result_of(*other).named, value.text))
      hint = fmt::format("did you mean '.{} == {}'?", other->path, value.text);
  }
  refuse("unknown-name", fmt::format("{} is never '{}'", field.path, value.text), value.span, hint);
}

// Objects are numbered, so the compiler would take a Job's number for a Deployment's without a word.
void FieldLowering::require_same_kind(const Sort& one, const Sort& other, const Span& span) const {
  if (one.named == nullptr || other.named == nullptr) return;
  if (fields_.find(one, kFitsField) == nullptr && fields_.find(other, kFitsField) == nullptr) return;
  if (sorts_.lineage(one).back() == sorts_.lineage(other).back()) return;
  refuse("type", fmt::format("cannot compare {} with {}", one.named->name(), other.named->name()), span,
         fmt::format("compare its {} with a name in quotes", kNameField));
}

}  // namespace kr::syntax
