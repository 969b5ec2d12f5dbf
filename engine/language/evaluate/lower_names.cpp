// What names and paths stand for.
#include <fmt/core.h>

#include "language/compile/idioms.hpp"
#include "language/evaluate/lowering.hpp"

namespace kr::evaluate {
namespace {

using Form = syntax::Expr::Kind;

[[noreturn]] void refuse_name(const syntax::Expr& expr) {
  refuse("unknown-name", fmt::format("unknown name '{}'", expr.text), expr.span);
}

}  // namespace

const Lowering::Local* Lowering::find_local(const std::string& name) const {
  const auto found = std::ranges::find(frame.locals.rbegin(), frame.locals.rend(), name, &Local::name);
  return found == frame.locals.rend() ? nullptr : &*found;
}

void Lowering::bind(const syntax::Binders& binders, std::span<const Value> given) {
  for (size_t i = 0; i < binders.size(); ++i) frame.locals.push_back({binders[i].name.text, given[i]});
}

Value Lowering::read(const Storage& storage, const Binding& indices) {
  return mode.dead ? values.first(storage.type) : values.stored(storage, terms_of(indices), mode.earlier);
}

Lowering::Meaning Lowering::of_symbol(Symbol& symbol, const Binding& instance) {
  const Entity& entity = resolve(symbol);
  if (symbol.is_type()) return {.type = symbol.type};
  if (symbol.kind() == Declared::Var || symbol.kind() == Declared::Watch) {
    if (!mode.dead) start(symbol);
    const std::vector<const Type*> indices = indices_of(symbol);
    if (instance.size() == indices.size()) return {.value = read(entity.storage, instance)};
    // Without its actor's indices, it is an array over them.
    Binding all = instance;
    for (size_t i = instance.size(); i < indices.size(); ++i) all.push_back(values.variable(indices[i]));
    Value value = read(entity.storage, all);
    for (size_t i = indices.size(); i-- > instance.size();)
      value = values.array(types.array(indices[i], value.type, symbol.span()), all[i].term, value);
    return {.value = value};
  }
  if (symbol.kind() > Declared::Input) return {.symbol = &symbol, .indices = instance};
  return {.value = entity.constant};
}

Lowering::Meaning Lowering::name(const syntax::Expr& expr, const Type* hint) {
  if (const Local* local = find_local(expr.text)) return {.value = local->value};
  Symbol* symbol = symbols.find(expr.text, *frame.owner);
  if (symbol == nullptr || symbol->is_type() || symbol->is_actor()) {
    const Type* wanted = compile::enum_within(hint);
    if (const auto value = compile::ordinal(wanted, expr.text)) return {.value = values.constant(wanted, *value)};
  }
  if (const Symbol* actor = frame.owner->actor;
      symbol == nullptr && actor != nullptr && actor->behaviours.contains(expr.text)) {
    symbol = actor->behaviours.at(expr.text);
  }
  if (symbol != nullptr) return of_symbol(*symbol, symbol->actor != nullptr ? frame.instance : Binding{});
  for (const compile::Scope* scope : symbols.scopes_of(*frame.owner)) {
    for (const auto& [text, candidate] : *scope) {
      if (candidate->kind() != Declared::Enum) continue;
      resolve(*candidate);
      if (const auto value = compile::ordinal(candidate->type, expr.text))
        return {.value = values.constant(candidate->type, *value)};
    }
  }
  refuse_name(expr);
}

bool Lowering::needs_context(const syntax::Expr& expr) const {
  if (expr.kind == Form::If) return needs_context(*expr.operands[1]) && needs_context(*expr.operands[2]);
  if (expr.kind != Form::Name) return expr.kind == Form::Array || expr.kind == Form::Set || expr.kind == Form::None;
  const Symbol* symbol = symbols.find(expr.text, *frame.owner);
  return find_local(expr.text) == nullptr && (symbol == nullptr || symbol->is_type());
}

Lowering::Meaning Lowering::member(const syntax::Expr& expr) {
  const Meaning base = meaning(*expr.operands[0]);
  if (const auto value = compile::ordinal(base.type, expr.text)) return {.value = values.constant(base.type, *value)};
  if (base.value) {
    const Value record = values.unwrap(*base.value, expr.operands[0]->span);
    const auto field = std::ranges::find(record.type->fields, expr.text, &Type::Field::name);
    if (field == record.type->fields.end()) refuse_name(expr);
    return {.value = values.field(record, field - record.type->fields.begin())};
  }
  if (base.symbol == nullptr) refuse_name(expr);
  if (base.symbol->kind() == Declared::Process) {
    const std::deque<ProcessVariable>& all = variables_of(*base.symbol);
    const auto variable = std::ranges::find(all.rbegin(), all.rend(), expr.text, &ProcessVariable::name);
    if (variable != all.rend()) return {.value = read(variable->storage, base.indices)};
  }
  for (const compile::Scope* scope : {&base.symbol->members, &base.symbol->behaviours}) {
    if (scope->contains(expr.text)) return of_symbol(*scope->at(expr.text), base.indices);
  }
  refuse_name(expr);
}

Lowering::Meaning Lowering::index(const syntax::Expr& expr) {
  const syntax::Expr& key = *expr.operands[1];
  Meaning base = meaning(*expr.operands[0]);
  if (base.symbol != nullptr) {
    base.indices.push_back(evaluate_as(key, indices_of(*base.symbol).at(base.indices.size())));
    return base;
  }
  if (!base.value) refuse("type", "a type cannot be indexed", expr.span);
  const Value array = values.unwrap(*base.value, expr.span);
  if (!array.type->is(Kind::Array)) refuse("type", fmt::format("{} cannot be indexed", array.type->name), expr.span);
  return {.value = array.part(evaluate_as(key, array.type->index).term)};
}

Lowering::Meaning Lowering::meaning(const syntax::Expr& expr, const Type* hint) {
  switch (expr.kind) {
    case Form::Name: return name(expr, hint);
    case Form::Member: return member(expr);
    case Form::Index: return index(expr);
    default: return {.value = evaluate(expr, hint)};
  }
}

Value Lowering::locate(const syntax::Expr& expr, const Type* hint) {
  Meaning found = meaning(expr, hint);
  if (!found.value) refuse("type", "this is not a value", expr.span);
  return std::move(*found.value);
}

}  // namespace kr::evaluate
