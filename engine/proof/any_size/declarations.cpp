// Types, constants and the state's functions, and what becomes of the numbers that sizes are made from.
#include <fmt/core.h>

#include "language/syntax/parser.hpp"
#include "proof/any_size/translator.hpp"

namespace kr::any_size {

const Symbol* size_parameter(const compile::Symbols& symbols, const Symbol& symmetric) {
  const syntax::Expr& size = *symmetric.declaration->value;
  const Symbol* named = size.kind == Form::Name ? symbols.find(size.text, symmetric) : nullptr;
  return named != nullptr && named->kind() == Declared::Param ? named : nullptr;
}

Translator::Translator(Logic& logic, const syntax::Program& program, Settings settings)
    : settings_(std::move(settings)),
      ground_(own_size_, Variation().widest_state),
      symbols(program),
      elaborator(ground_, symbols, settings_, no_inputs_, no_variation_),
      machine(logic, ground_.types),
      logic_(logic) {
  std::map<int, const Type*> symmetric;
  for (Symbol* symbol : symbols.all()) {
    if (symbol->kind() == Declared::Input) refuse_construct("a table from manifests", symbol->span());
    if (symbol->kind() != Declared::Symmetric) continue;
    const Type* type = elaborator.resolve(*symbol).type;
    symmetric[type->symmetric] = type;
  }
  for (const auto& [index, type] : symmetric) logic.add_sort(type);
  for (Symbol* symbol : symbols.all()) elaborator.resolve(*symbol);
  find_sizes();
}

// Working out a size leaves all that it is computed from among the constants.
void Translator::find_sizes() {
  std::map<const Symbol*, const Type*> sizes;
  std::map<const Symbol*, const Type*> behind;
  for (const Symbol* symbol : symbols.all()) {
    if (symbol->kind() != Declared::Symmetric) continue;
    const auto scope = enter(*symbol);
    evaluate(*symbol->declaration->value);
    for (const auto& [constant, value] : std::exchange(constants_, {})) behind.emplace(constant, symbol->type);
    if (const Symbol* parameter = size_parameter(symbols, *symbol)) sizes.emplace(parameter, symbol->type);
  }
  sizes_ = std::move(sizes);
  behind_sizes_ = std::move(behind);
}

Scoped<Translator::Frame> Translator::enter(const Symbol& owner, const Values& instance) {
  Frame fresh{.owner = &owner, .instance = instance};
  for (size_t i = 0; i < instance.size(); ++i)
    fresh.locals.push_back({owner.actor->declaration->indices[i].name.text, machine.hold(instance[i])});
  return {frame, std::move(fresh)};
}

Value Translator::constant(const Symbol& symbol, const Span& use) {
  if (const auto size = sizes_.find(&symbol); size != sizes_.end()) {
    const Term member = logic_.variable(logic_.sort_of(size->second), 0);
    return machine.integer(logic_.sum({member}, logic_.inhabits(member, size->second), logic_.number(1)));
  }
  if (const auto behind = behind_sizes_.find(&symbol); behind != behind_sizes_.end()) {
    refuse_construct(
        fmt::format("this use of '{}', from which the size of {} is computed", symbol.name(), behind->second->name),
        use, fmt::format("make the size a parameter, as in: symmetric {}[size]", behind->second->name));
  }
  if (!constants_.contains(&symbol)) {
    const auto scope = enter(symbol);
    const Scoped context(machine.context, machine.fresh_context());
    const syntax::Declaration& declaration = *symbol.declaration;
    const Type* declared = declaration.type ? type(*declaration.type) : symbol.place.type;
    const auto given = symbol.kind() == Declared::Param ? settings_.find(symbol.name()) : settings_.end();
    Value value;
    if (given == settings_.end()) {
      value = evaluate(*declaration.value, declared);
      if (!declaration.type) declared = value.type;
    } else if (declared->is(Kind::String)) {
      value = machine.constant(declared, ground_.pool.range(ground_.string(given->second.text).scalar()).lo);
    } else {
      const auto source = std::make_shared<SourceFile>(SourceFile{"--set", given->second.text});
      value = evaluate(*syntax::Parser(source).whole_expression(), declared);
    }
    value = machine.convert_or_fill(value, declared);
    constants_.emplace(&symbol, std::pair(std::move(value), machine.context.fails));
  }
  const auto& [value, fails] = constants_.at(&symbol);
  machine.fail_if(fails);
  return value;
}

Int Translator::fixed_number(const syntax::Expr& expr) {
  const std::optional<Int> number = numeral(machine.unwrap(evaluate(expr)).scalar().simplify());
  if (number) return *number;
  const std::string what = expr.kind == Form::Name ? fmt::format("'{}'", expr.text) : "this";
  refuse_construct(fmt::format("a type that depends on {}, which varies with a size or an argument", what), expr.span,
                   "give it a fixed bound, or count the members where their number is needed");
}

const Type* Translator::named_type(Symbol& symbol) {
  const auto scope = enter(symbol);
  if (symbol.kind() == Declared::Alias) return type(*symbol.declaration->type);
  if (symbol.kind() == Declared::Struct) types(symbol.declaration->indices);  // Refuses a field that varies.
  return symbol.type;
}

const Type* Translator::type(const syntax::Type& type) {
  using Written = syntax::Type::Kind;
  compile::Types& types = machine.types;
  switch (type.kind) {
    case Written::Range:
      return types.range(evaluate(*type.first).type->kind, {fixed_number(*type.first), fixed_number(*type.last)});
    case Written::Optional: return types.optional(this->type(*type.element), type.span);
    case Written::Set: return types.array(this->type(*type.index), types.basic(Kind::Bool), type.span);
    case Written::Array: return types.array(this->type(*type.index), this->type(*type.element), type.span);
    case Written::Queue: return types.queue(fixed_number(*type.first), this->type(*type.element), type.span);
    case Written::Named: break;
  }
  const Type* basic = type.first->kind == Form::Name ? types.named(type.first->text) : nullptr;
  return basic != nullptr ? basic : meaning(*type.first).type;
}

Types Translator::types(const syntax::Binders& binders) {
  Types result(binders.size());
  for (size_t i = binders.size(); i-- > 0;) result[i] = binders[i].type ? type(*binders[i].type) : result[i + 1];
  return result;
}

Types Translator::indices_of(const Symbol& symbol) {
  Types all = symbol.actor != nullptr ? indices_of(*symbol.actor) : Types{};
  const auto scope = enter(symbol);
  if (symbol.is_actor() || symbol.kind() == Declared::Process)
    std::ranges::copy(types(symbol.declaration->indices), std::back_inserter(all));
  return all;
}

Place Translator::allocate(const std::string& name, const Types& indices, const Type* element) {
  Place place{elaborator.indexed_by(indices, element, {}), machine.state, {{logic_.truth(true), cells.size()}}};
  for (Leaf leaf : machine.leaves(place.type)) {
    leaf.path.insert(0, name);
    const Terms holes = logic_.holes(leaf.indices);
    z3::sort_vector domain(logic_.context);
    for (const Term& hole : holes) domain.push_back(hole.get_sort());
    const z3::func_decl function = logic_.context.function(fmt::format("{}${}", leaf.path, cells.size()).c_str(),
                                                           domain, logic_.sort_of(leaf.type));
    const bool single = leaf.type->finite_scalar && leaf.type->range.single();
    const Term term = single ? logic_.constant(leaf.type, leaf.type->range.lo) : function(holes.size(), holes.data());
    machine.state->cells.push_back(term);
    machine.start.push_back(term);
    cells.push_back({std::move(leaf), holes, term, logic_.truth(true)});
  }
  return place;
}

}  // namespace kr::any_size
