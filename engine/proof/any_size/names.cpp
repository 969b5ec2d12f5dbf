// What names and paths stand for.
#include "proof/any_size/translator.hpp"

namespace kr::any_size {

const Translator::Local* Translator::find_local(const std::string& name) const {
  const auto found =
      std::find_if(frame.locals.rbegin(), frame.locals.rend(), [&](const Local& local) { return local.name == name; });
  return found == frame.locals.rend() ? nullptr : &*found;
}

void Translator::bind(const syntax::Binders& binders, const Values& values) {
  for (size_t i = 0; i < binders.size(); ++i) frame.locals.push_back({binders[i].name.text, machine.hold(values[i])});
}

bool Translator::needs_context(const syntax::Expr& expr) {
  if (expr.kind == Form::If) return needs_context(*expr.operands[1]) && needs_context(*expr.operands[2]);
  if (expr.kind != Form::Name) return expr.kind == Form::Array || expr.kind == Form::Set || expr.kind == Form::None;
  const Symbol* symbol = symbols.find(expr.text, *frame.owner);
  return find_local(expr.text) == nullptr && (symbol == nullptr || symbol->is_type());
}

Translator::Meaning Translator::of_symbol(Symbol& symbol, const Values& instance, const Span& span) {
  if (symbol.is_type()) return {.type = named_type(symbol)};
  if (symbol.kind() == Declared::Var || symbol.kind() == Declared::Watch)
    return {.place = machine.at(places.at(&symbol), instance)};
  if (symbol.kind() > Declared::Input) return {.symbol = &symbol, .indices = instance};
  return {.place = machine.hold(constant(symbol, span))};
}

Translator::Meaning Translator::name(const syntax::Expr& expr, const Type* hint) {
  if (const Local* local = find_local(expr.text)) return {.place = local->place};
  Symbol* symbol = symbols.find(expr.text, *frame.owner);
  if (symbol == nullptr || symbol->is_type() || symbol->is_actor()) {
    // The compiler knows when an enum's value is meant.
    const compile::Elaborator::Activation activation(elaborator, *frame.owner);
    const compile::Meaning found = elaborator.meaning(expr, hint);
    if (found.place) {
      const Int ordinal = ground_.pool.range(ground_.read(*found.place).scalar()).lo;
      return {.place = machine.hold(machine.constant(found.place->type, ordinal))};
    }
    if (found.symbol != nullptr) symbol = found.symbol;
  }
  if (symbol == nullptr) throw InternalError("the encoding for any size does not know " + expr.text);
  return of_symbol(*symbol, symbol->actor != nullptr ? frame.instance : Values{}, expr.span);
}

Translator::Meaning Translator::member(const syntax::Expr& expr) {
  Meaning base = meaning(*expr.operands[0]);
  if (base.type != nullptr) {
    const std::vector<std::string>& names = base.type->enumerators;
    return {.place = machine.hold(machine.constant(base.type, std::ranges::find(names, expr.text) - names.begin()))};
  }
  if (base.symbol == nullptr) {
    const Place record = machine.unwrap(base.place.value());
    const std::vector<Type::Field>& fields = record.type->fields;
    const auto field = std::ranges::find(fields, expr.text, &Type::Field::name);
    return {.place = record.part(field->type, machine.offset_of(record.type, field - fields.begin()))};
  }
  if (base.symbol->kind() != Declared::Process) {
    const compile::Scope& scope =
        base.symbol->members.contains(expr.text) ? base.symbol->members : base.symbol->behaviours;
    return of_symbol(*scope.at(expr.text), base.indices, expr.span);
  }
  const std::vector<Variable>& own = variables.at(base.symbol);
  const auto found =
      std::find_if(own.rbegin(), own.rend(), [&](const Variable& each) { return each.name == expr.text; });
  return {.place = machine.at(found->all, base.indices)};
}

Translator::Meaning Translator::meaning(const syntax::Expr& expr, const Type* hint) {
  if (expr.kind == Form::Name) return name(expr, hint);
  if (expr.kind == Form::Member) return member(expr);
  if (expr.kind != Form::Index) return {.place = machine.hold(evaluate(expr, hint))};
  Meaning base = meaning(*expr.operands[0]);
  if (base.symbol != nullptr) {
    base.indices.push_back(evaluate_as(*expr.operands[1], indices_of(*base.symbol)[base.indices.size()]));
    return base;
  }
  const Place array = machine.unwrap(base.place.value());
  return {.place = machine.element(array, evaluate(*expr.operands[1], array.type->index))};
}

}  // namespace kr::any_size
