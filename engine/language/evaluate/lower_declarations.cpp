// Resolves a declaration the first time that it is needed: its type, and its value or its columns.
#include <fmt/core.h>

#include "language/compile/idioms.hpp"
#include "language/evaluate/lowering.hpp"
#include "language/syntax/parser.hpp"

namespace kr::evaluate {

Nodes terms_of(const Binding& binding) {
  Nodes terms(binding.size());
  std::ranges::transform(binding, terms.begin(), &Value::term);
  return terms;
}

Lowering::Activation::Activation(Lowering& lowering, const Symbol& owner, const Binding& instance, Mode mode)
    : mode_(lowering.mode, mode), frame_(lowering.frame, {.owner = &owner, .instance = instance}) {
  if (!instance.empty()) lowering.bind(owner.actor->declaration->indices, instance);
}

Lowering::Lowering(const syntax::Program& program, Settings settings, const Inputs& inputs, Budget& budget)
    : types(names, std::numeric_limits<int>::max()),
      symbols(program),
      machine(budget,
              [this](const Type& type, std::span<const Int> cells) { return core::format_value(names, type, cells); }),
      settings_(std::move(settings)),
      inputs_(inputs),
      tables_(names, budget) {}

Lowering::Entity& Lowering::resolve(Symbol& symbol) {
  Entity& entity = entities_[&symbol];
  if (symbol.progress == Symbol::Progress::Resolved) return entity;
  if (symbol.progress == Symbol::Progress::Resolving)
    refuse("cycle", fmt::format("'{}' is defined in terms of itself", symbol.name()), symbol.span());
  symbol.progress = Symbol::Progress::Resolving;
  const Activation activation(*this, symbol);
  if (symbol.kind() >= Declared::Param && symbol.kind() <= Declared::Input) resolve_constant(symbol, entity);
  if (symbol.is_type()) resolve_type(symbol);
  if (symbol.kind() == Declared::Var || symbol.kind() == Declared::Watch) resolve_state(symbol, entity);
  if (symbol.is_actor() || symbol.kind() == Declared::Process) symbol.indices = types_of(symbol.declaration->indices);
  symbol.progress = Symbol::Progress::Resolved;
  if (symbol.kind() == Declared::Process) {
    const Type* stage = types.range(Kind::Int, {0, std::ssize(symbol.declaration->stages)});
    entity.storage = values.allocate(symbol.full_name(), indices_of(symbol), stage, Column::Role::State, true);
  }
  return entity;
}

void Lowering::resolve_type(Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  Type result{.kind = Kind::Enum, .name = symbol.name(), .finite_scalar = true};
  for (const auto& [name, field_type] : declaration.indices)
    field_type ? result.fields.push_back({name.text, type(*field_type), 0}) : result.enumerators.push_back(name.text);
  if (symbol.kind() == Declared::Alias) {
    symbol.type = type(*declaration.type);
  } else if (symbol.kind() == Declared::Struct) {
    symbol.type = types.record(symbol.name(), std::move(result.fields), symbol.span());
  } else if (symbol.kind() == Declared::Enum) {
    result.range = {0, std::ssize(result.enumerators) - 1};
    symbol.type = types.add(std::move(result));
  } else {
    const Int size = sizes.contains(symbol.name()) ? sizes.at(symbol.name()) : constant(*declaration.value, Kind::Int);
    if (size < 1) refuse("type", fmt::format("{} would have no members", symbol.name()), declaration.value->span);
    if (size > Sparse<Int>::kMostDense) machine.budget.reserve(std::min(size, Int{INT32_MAX}) * sizeof(std::string));
    symbol.type = types.symmetric(symbol.name(), size);
    if (declaration.named) unnamed_.push_back(&symbol);
  }
}

void Lowering::name_members() {
  for (Symbol* symbol : symbols.all()) {
    if (symbol->kind() == Declared::Symmetric) resolve(*symbol);
  }
  for (const Symbol* symbol : std::exchange(unnamed_, {})) {
    const Activation activation(*this, *symbol);
    const Value member = values.variable(symbol->type);
    frame.locals.push_back({symbol->name(), member});
    const Node text = evaluate(*symbol->declaration->named).term;
    for (Int i = 0; i < symbol->type->count(); ++i) {
      member.term->value = i;
      names.symmetric[symbol->type->symmetric].members[i] = names.strings[machine.value(text, "bad-constant")];
    }
  }
}

Int Lowering::constant(const syntax::Expr& expr, Kind kind) {
  const Scoped plain(mode, {});
  return machine.value(evaluate_as(expr, types.basic(kind)).term, "bad-constant");
}

void Lowering::resolve_constant(Symbol& symbol, Entity& entity) {
  const syntax::Declaration& declaration = *symbol.declaration;
  const Type* declared = declaration.type ? type(*declaration.type) : nullptr;
  const auto lower = [&](const syntax::Expr& expr, const Type* as) {
    const Value value = evaluate(expr, as);
    entity.constant = as != nullptr ? values.convert_or_fill(value, as, expr.span) : value;
    if (entity.constant.term != nullptr) machine.value(entity.constant.term, "bad-constant");
  };
  if (symbol.kind() == Declared::Input) {
    const auto given = inputs_.find(symbol.name());
    if (given == inputs_.end()) compile::refuse_missing_input(symbol);
    entity.storage = values.allocate(symbol.name(), {}, declared, Column::Role::Table);
    tables_.supply(entity.storage, given->second, symbol.span());
    entity.constant = values.stored(entity.storage, {});
    return;
  }
  lower(*declaration.value, declared);
  if (symbol.kind() != Declared::Param || !is_set(symbol)) return;
  const std::string& text = settings_.at(symbol.name()).text;
  if (entity.constant.type->is(Kind::String)) {
    entity.constant.term = terms.constant(tables_.string(text));
  } else {
    lower(*syntax::Parser(std::make_shared<SourceFile>(SourceFile{"--set", text})).whole_expression(),
          entity.constant.type);
  }
}

Value Lowering::instantiate(const Symbol& symbol, const Binding& arguments,
                            const std::function<Value(const Binding&)>& lower) {
  auto known = templates_.find({&symbol, mode.earlier});
  if (known == templates_.end()) {
    Binding parameters;
    for (const Value& argument : arguments) parameters.push_back(values.variable(argument.type));
    known =
        templates_.emplace(std::pair(&symbol, mode.earlier), Template{terms_of(parameters), lower(parameters)}).first;
  }
  Terms::Substitution substitution;
  for (size_t i = 0; i < arguments.size(); ++i)
    substitution.emplace_back(known->second.parameters[i], arguments[i].term);
  return values.substitute(known->second.value, std::move(substitution));
}

Value Lowering::declared_value(Symbol& symbol, const Binding& instance) {
  const syntax::ExprPtr& expr = symbol.declaration->value;
  if (!expr) return values.first(symbol.type);
  const Value value = instantiate(symbol, instance, [&](const Binding& parameters) {
    const Activation activation(*this, symbol, parameters, {.earlier = mode.earlier});
    return evaluate(*expr, symbol.type);
  });
  return symbol.type != nullptr ? values.convert_or_fill(value, symbol.type, expr->span) : value;
}

// Its first value decides when a cache leaves a member unused, so it is narrowed as the compiler narrows it.
const Type* Lowering::storable(const Value& value) {
  const Type* type = value.type;
  if (type->is(Kind::Array))
    return types.array(type->index, storable(value.part(terms.variable(type->index->range))), {});
  const bool is_number = type->is(Kind::Int) || type->is(Kind::Duration);
  if (!is_number || type->finite_scalar || !Range{1 - kUnbounded, kUnbounded - 1}.covers(value.term->range))
    return type;
  return types.range(type->kind, value.term->range);
}

void Lowering::resolve_state(Symbol& symbol, Entity& entity) {
  const std::vector<const Type*> indices =
      symbol.actor != nullptr ? indices_of(*symbol.actor) : std::vector<const Type*>{};
  if (symbol.declaration->type) symbol.type = type(*symbol.declaration->type);
  if (symbol.type == nullptr || symbol.kind() == Declared::Watch) {
    const Value value = declared_value(symbol, variables(indices));
    if (symbol.type == nullptr) symbol.type = symbol.kind() == Declared::Watch ? storable(value) : value.type;
  }
  entity.storage =
      values.allocate(symbol.full_name(), indices, symbol.type, Column::Role::State, symbol.declaration->is_made);
  if (symbol.kind() == Declared::Watch) watches.push_back(&symbol);
}

bool Lowering::has_init_blocks() const {
  return std::ranges::any_of(symbols.all(), [](const Symbol* symbol) { return symbol->kind() == Declared::Init; });
}

// The caches are filled only once the init blocks have run.
void Lowering::start(Symbol& symbol) {
  Entity& entity = resolve(symbol);
  if (std::exchange(entity.started, true) || !symbol.declaration->value) return;
  if (symbol.kind() == Declared::Watch && has_init_blocks()) return;
  const Activation activation(*this, symbol);
  declared_value(symbol, variables(indices_of(symbol)));  // What it reads must start first.
  machine.store.begin_step();
  initialise(entity.storage, symbol);
  machine.store.forget_steps();
}

void Lowering::initialise(const Storage& storage, Symbol& symbol) {
  const Binding instance = variables(indices_of(symbol));
  Statement assignment =
      values.assignment(read(storage, instance), declared_value(symbol, instance), terms_of(instance));
  // An index that is used once is not worth keeping up to date.
  for (Copy& copy : assignment.copies) {
    const auto is_variable = [](Node index) { return index->op == Op::Variable; };
    if (std::ranges::count_if(copy.search.variables, is_variable) == 1 && !copy.value->is(copy.target->column->first))
      copy.search.condition = terms.truth(true);
  }
  const Ending ending = machine.run({assignment});
  if (ending.kind != Ending::Kind::Done)
    refuse(symbol.kind() == Declared::Var ? "bad-constant" : kModelError, ending.message, ending.span);
  machine.store.count_uses();
}

const std::deque<Lowering::ProcessVariable>& Lowering::variables_of(Symbol& process) {
  Entity& entity = resolve(process);
  if (entity.variables) return *entity.variables;
  const syntax::Declaration& declaration = *process.declaration;
  std::deque<ProcessVariable>& found = entity.variables.emplace();
  if (declaration.stages.empty()) return found;
  Block unused;
  const Activation activation(*this, process, variables(indices_of(*process.actor)), {.dead = true, .block = &unused});
  bind(declaration.indices, variables(process.indices));
  const size_t first = frame.locals.size();
  bind(declaration.step.parameters, variables(parameters_of(process)));
  for (const syntax::Statement& statement : declaration.step.body) {
    if (compile::declares_local(statement)) execute(statement);
  }
  for (const auto& [name, value] : std::span(frame.locals).subspan(first)) {
    const Type* stored = value.type->is(Kind::Symmetric) ? types.optional(value.type, {}) : value.type;
    found.push_back({name, value.type,
                     values.allocate(fmt::format("{}.{}", process.full_name(), name), indices_of(process), stored,
                                     Column::Role::State, true)});
  }
  return found;
}

std::vector<const Type*> Lowering::indices_of(Symbol& symbol) {
  std::vector<const Type*> indices = symbol.actor != nullptr ? indices_of(*symbol.actor) : std::vector<const Type*>{};
  resolve(symbol);
  indices.insert(indices.end(), symbol.indices.begin(), symbol.indices.end());
  return indices;
}

Binding Lowering::variables(const std::vector<const Type*>& of) {
  Binding binding;
  for (const Type* type : of) binding.push_back(values.variable(type));
  return binding;
}

const Type* Lowering::type(const syntax::Type& type) {
  using Written = syntax::Type::Kind;
  const Scoped plain(mode, {});
  switch (type.kind) {
    case Written::Range: {
      const Kind kind = evaluate(*type.first).type->is(Kind::Duration) ? Kind::Duration : Kind::Int;
      const Type* range = types.range(kind, {constant(*type.first, kind), constant(*type.last, kind)});
      if (range->range.lo > range->range.hi)
        refuse("type", fmt::format("the range {} is empty", range->name), type.span);
      return range;
    }
    case Written::Optional: return types.optional(this->type(*type.element), type.span);
    case Written::Set: return types.array(this->type(*type.index), types.basic(Kind::Bool), type.span);
    case Written::Array: {
      const Type* index = this->type(*type.index);
      return types.array(index, this->type(*type.element), type.span);
    }
    case Written::Queue: return types.queue(constant(*type.first, Kind::Int), this->type(*type.element), type.span);
    case Written::Named: break;
  }
  if (const syntax::Expr* sample = compile::sample_of(type)) return storable(evaluate(*sample));
  const Type* basic = type.first->kind == syntax::Expr::Kind::Name ? types.named(type.first->text) : nullptr;
  const Type* named = basic != nullptr ? basic : meaning(*type.first).type;
  if (named == nullptr) refuse("type", fmt::format("'{}' is not a type", type.first->text), type.span);
  return named;
}

std::vector<const Type*> Lowering::types_of(const syntax::Binders& binders) {
  std::vector<const Type*> result(binders.size());
  for (size_t i = binders.size(); i-- > 0;) result[i] = binders[i].type ? type(*binders[i].type) : result.at(i + 1);
  return result;
}

}  // namespace kr::evaluate
