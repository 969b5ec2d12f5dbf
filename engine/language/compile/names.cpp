// What names and paths stand for, and the scope of locals.
#include <fmt/core.h>

#include "base/text.hpp"
#include "language/compile/elaborator.hpp"

namespace kr::compile {
namespace {

using Form = syntax::Expr::Kind;

[[noreturn]] void refuse_member(const std::string& owner, const syntax::Expr& expr,
                                const std::vector<std::string>& names) {
  refuse("unknown-name", fmt::format("{} has no '{}'", owner, expr.text), expr.span,
         suggest_or_list(expr.text, names, "names in it"));
}

}  // namespace

const Local* Elaborator::find_local(const std::string& name) const {
  const auto found = std::find_if(frame.locals.rbegin(), frame.locals.rend(),
                                  [&](const Local& local) { return local.name.text == name; });
  return found == frame.locals.rend() ? nullptr : &*found;
}

void Elaborator::declare(const syntax::Name& name, Place place) {
  spend(frame.locals.size() / 16, name.span);
  frame.locals.push_back({name, std::move(place)});
}

void Elaborator::bind(const syntax::Binders& binders, const Binding& values) {
  for (size_t i = 0; i < binders.size(); ++i) {
    for (size_t earlier = 0; earlier < i; ++earlier) {
      if (binders[earlier].name.text == binders[i].name.text)
        refuse_duplicate(binders[i].name, binders[earlier].name.span);
    }
    declare(binders[i].name, machine.hold(values[i], "a parameter"));
  }
}

void Elaborator::for_each(const std::vector<const Type*>& types, const Span& span,
                          const std::function<void(const Binding&)>& visit) {
  Int choices = 1;
  for (const Type* type : types) {
    require_enumerable(type, span);
    choices *= type->count();
    spend(choices, span);
  }
  const size_t outer = frame.locals.size();
  Binding binding(types.size());
  for (Int choice = 0; choice < choices; ++choice) {
    Int rest = choice;
    for (size_t i = types.size(); i-- > 0; rest /= types[i]->count()) {
      binding[i] = machine.constant(types[i], types[i]->range.lo + rest % types[i]->count());
    }
    visit(binding);
    frame.locals.resize(outer);
  }
}

void Elaborator::for_each(const syntax::Binders& binders, const std::function<void(const Binding&)>& visit) {
  for_each(types(binders), binders.empty() ? frame.owner->span() : binders[0].name.span, [&](const Binding& binding) {
    bind(binders, binding);
    visit(binding);
  });
}

Place Elaborator::at(Place array, const Binding& indices, const Span& span) {
  for (const Value& index : indices) array = machine.element(array, index, span);
  return array;
}

Meaning Elaborator::of_symbol(Symbol& symbol, const Binding& instance, const Span& span) {
  resolve(symbol);
  if (symbol.is_type()) return {.type = symbol.type};
  if (symbol.kind() == Declared::Var || symbol.kind() == Declared::Watch) {
    Place place = at(symbol.place, instance, span);
    if (symbol.kind() == Declared::Watch && symbol.actor != frame.owner->actor) place.fixed = "another actor's cache";
    return {.place = std::move(place)};
  }
  if (symbol.kind() > Declared::Input) return {.symbol = &symbol, .indices = instance};
  parameters_read.insert(symbol.parameters.begin(), symbol.parameters.end());
  return {.place = symbol.place};
}

// Innermost first. A user's enum hides the library's.
std::vector<const Type*> Elaborator::visible_enums() {
  std::vector<const Type*> enums;
  for (const Scope* scope : symbols_.scopes_of(*frame.owner)) {
    for (const auto& [name, symbol] : *scope) {
      if (symbol->kind() == Declared::Enum) enums.push_back(resolve(*symbol).type);
    }
    enums.push_back(nullptr);
  }
  return enums;
}

void Elaborator::refuse_unknown(const syntax::Expr& expr, const Type* hint) {
  std::vector<std::string> names{"true",   "false", "none", "unbounded", "bool",   "int",    "duration",
                                 "string", "min",   "max",  "old",       "unused", "running"};
  for (const Local& local : frame.locals) names.push_back(local.name.text);
  for (const Scope* scope : symbols_.scopes_of(*frame.owner))
    std::ranges::copy(names_in(*scope), std::back_inserter(names));
  for (const Type* type : visible_enums()) {
    if (type != nullptr) std::ranges::copy(type->enumerators, std::back_inserter(names));
  }
  std::string advice = suggest(expr.text, names);
  if (const Type* wanted = enum_within(hint); wanted != nullptr && advice.empty()) {
    advice = suggest_or_list(expr.text, wanted->enumerators, "values of " + wanted->name);
  }
  if (is_one_of(expr.text, {"nil", "null"})) advice = "did you mean 'none'?";
  for (const Symbol* symbol : symbols_.all()) {
    if (symbol->members.contains(expr.text)) advice = fmt::format("did you mean '{}.{}'?", symbol->name(), expr.text);
  }
  refuse("unknown-name", fmt::format("unknown name '{}'", expr.text), expr.span, advice);
}

Meaning Elaborator::name(const syntax::Expr& expr, const Type* hint) {
  const auto enumerator = [&](const Type* type) {
    return Meaning{.place = machine.hold(machine.constant(type, ordinal(type, expr.text).value()), "an enum value")};
  };
  if (const Local* local = find_local(expr.text)) return {.place = local->place};
  Symbol* symbol = symbols_.find(expr.text, *frame.owner);
  if ((symbol == nullptr || symbol->is_type() || symbol->is_actor()) && ordinal(enum_within(hint), expr.text)) {
    return enumerator(enum_within(hint));
  }
  if (const Symbol* actor = frame.owner->actor;
      symbol == nullptr && actor != nullptr && actor->behaviours.contains(expr.text)) {
    symbol = actor->behaviours.at(expr.text);
  }
  if (symbol != nullptr) return of_symbol(*symbol, symbol->actor != nullptr ? frame.instance : Binding{}, expr.span);
  const Type* only = nullptr;
  for (const Type* type : visible_enums()) {
    if (type == nullptr && only != nullptr) return enumerator(only);
    if (!ordinal(type, expr.text)) continue;
    if (only != nullptr) {
      refuse("ambiguous-name", fmt::format("'{}' is a value of both {} and {}", expr.text, only->name, type->name),
             expr.span, fmt::format("write {}.{}", only->name, expr.text));
    }
    only = type;
  }
  refuse_unknown(expr, hint);
}

bool Elaborator::needs_context(const syntax::Expr& expr) {
  if (expr.kind == Form::If) return needs_context(*expr.operands[1]) && needs_context(*expr.operands[2]);
  if (expr.kind != Form::Name) return expr.kind == Form::Array || expr.kind == Form::Set || expr.kind == Form::None;
  const Symbol* symbol = symbols_.find(expr.text, *frame.owner);
  return find_local(expr.text) == nullptr && (symbol == nullptr || symbol->is_type());
}

Meaning Elaborator::member(const syntax::Expr& expr) {
  const Meaning base = meaning(*expr.operands[0]);
  if (base.type != nullptr) {
    const std::optional<Int> value = ordinal(base.type, expr.text);
    if (!value) refuse_member(base.type->name, expr, base.type->enumerators);
    return {.place = machine.hold(machine.constant(base.type, *value), "an enum value")};
  }
  if (base.symbol != nullptr && base.symbol->kind() == Declared::Process)
    return {.place = process_variable(base, expr)};
  std::vector<std::string> names;
  if (base.symbol != nullptr) {
    for (const Scope* scope : {&base.symbol->members, &base.symbol->behaviours}) {
      if (const auto found = scope->find(expr.text); found != scope->end())
        return of_symbol(*found->second, base.indices, expr.span);
    }
    for (const Scope* scope : {&base.symbol->members, &base.symbol->behaviours})
      std::ranges::copy(names_in(*scope), std::back_inserter(names));
    refuse_member(base.symbol->name(), expr, names);
  }
  const Place record = machine.unwrap(base.place.value(), expr.operands[0]->span);
  for (const Type::Field& field : record.type->fields) {
    if (field.name == expr.text) return {.place = record.part(field.type, field.offset)};
  }
  for (const Type::Field& field : record.type->fields) names.push_back(field.name);
  refuse_member(record.type->name, expr, names);
}

Place Elaborator::process_variable(const Meaning& process, const syntax::Expr& expr) {
  if (!frame.owner->is_property()) refuse("type", "only a property can read a process's variables", expr.span);
  std::vector<std::string> names;
  for (const auto& [name, variable] : process.symbol->variables) names.push_back(name);
  if (!process.symbol->variables.contains(expr.text)) refuse_member(process.symbol->name(), expr, names);
  const auto& [all, type] = process.symbol->variables.at(expr.text);
  const Expr idle = pool_.equal(position_of(process, expr.span), pool_.constant(0));
  const Value stored = machine.read(at(all, process.indices, expr.span));
  return machine.hold(stored.type == type ? stored : machine.choose(idle, machine.placeholder(type), stored));
}

Meaning Elaborator::index(const syntax::Expr& expr) {
  const syntax::Expr& key = *expr.operands[1];
  Meaning base = meaning(*expr.operands[0]);
  if (base.symbol != nullptr) {
    std::vector<const Type*> wanted = actor_indices(*base.symbol);
    wanted.insert(wanted.end(), base.symbol->indices.begin(), base.symbol->indices.end());
    if (base.indices.size() >= wanted.size()) {
      refuse("type", fmt::format("{} takes no further index", base.symbol->name()), key.span);
    }
    base.indices.push_back(evaluate_as(key, wanted[base.indices.size()]));
    return base;
  }
  if (base.type != nullptr)
    refuse("type", fmt::format("{} is a type, and cannot be indexed", base.type->name), expr.span);
  const Place array = machine.unwrap(base.place.value(), expr.span);
  if (!array.type->is(Kind::Array)) refuse("type", fmt::format("{} cannot be indexed", array.type->name), expr.span);
  Place element = machine.element(array, evaluate(key, array.type->index), key.span);
  spend(element.choices.size() * (element.choices.size() > 1 ? element.type->cells : 0), expr.span);
  return {.place = std::move(element)};
}

Meaning Elaborator::meaning(const syntax::Expr& expr, const Type* hint) {
  const auto level = descend(expr.span);
  switch (expr.kind) {
    case Form::Name: return name(expr, hint);
    case Form::Member: return member(expr);
    case Form::Index: return index(expr);
    default: return {.place = machine.hold(evaluate(expr, hint))};
  }
}

Place Elaborator::locate(const syntax::Expr& expr, const Type* hint) {
  Meaning found = meaning(expr, hint);
  if (found.place) return std::move(*found.place);
  if (found.type != nullptr) refuse("type", fmt::format("{} is a type, not a value", found.type->name), expr.span);
  refuse("type", fmt::format("'{}' is not a value", found.symbol->name()), expr.span,
         found.symbol->kind() == Declared::Func ? fmt::format("to call it, write {}(...)", found.symbol->name()) : "");
}

}  // namespace kr::compile
