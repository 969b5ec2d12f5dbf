// Resolves a declaration the first time that it is needed: its type, and its value or its slots.
#include <fmt/core.h>

#include "language/compile/elaborator.hpp"
#include "language/compile/idioms.hpp"

namespace kr::compile {

constexpr Int kMostMembers = 64;

Elaborator::Activation::Activation(Elaborator& elaborator, const Symbol& owner, const Binding& instance)
    : context_(elaborator.machine.context, {}), frame_(elaborator.frame, {.owner = &owner, .instance = instance}) {
  if (!instance.empty()) elaborator.bind(owner.actor->declaration->indices, instance);
}

Symbol& Elaborator::resolve(Symbol& symbol) {
  if (symbol.progress == Symbol::Progress::Resolved) return symbol;
  if (symbol.progress == Symbol::Progress::Resolving) {
    refuse("cycle", fmt::format("'{}' is defined in terms of itself", symbol.name()), symbol.span());
  }
  symbol.progress = Symbol::Progress::Resolving;
  const auto level = descend(symbol.span());
  const Activation activation(*this, symbol);
  const Scoped own_parameters(parameters_read, {});
  const syntax::Declaration& declaration = *symbol.declaration;
  if (symbol.kind() >= Declared::Param && symbol.kind() <= Declared::Input) resolve_constant(symbol);
  if (symbol.is_type()) resolve_type(symbol);
  if (symbol.kind() == Declared::Var) resolve_variable(symbol);
  if (symbol.kind() == Declared::Watch) resolve_watch(symbol);
  if (symbol.is_actor() || symbol.kind() == Declared::Process) symbol.indices = types(declaration.indices);
  if (symbol.kind() == Declared::Process) {
    const Type* stage = machine.types.range(Kind::Int, {0, std::ssize(declaration.stages)});
    const Type* all =
        indexed_by(actor_indices(symbol), indexed_by(symbol.indices, stage, symbol.span()), symbol.span());
    symbol.place = machine.allocate(symbol.full_name(), all, symbol.span(), true);
  }
  symbol.progress = Symbol::Progress::Resolved;
  return symbol;
}

void Elaborator::resolve_type(Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  std::map<std::string, Span> seen;
  Type result{.kind = Kind::Enum, .name = symbol.name(), .finite_scalar = true};
  for (const auto& [name, field_type] : declaration.indices) {
    if (!seen.emplace(name.text, name.span).second) refuse_duplicate(name, seen[name.text]);
    field_type ? result.fields.push_back({name.text, type(*field_type), 0}) : result.enumerators.push_back(name.text);
  }
  if (symbol.kind() == Declared::Alias) {
    symbol.type = type(*declaration.type);
  } else if (symbol.kind() == Declared::Struct) {
    symbol.type = machine.types.record(symbol.name(), std::move(result.fields), symbol.span());
  } else if (symbol.kind() == Declared::Enum) {
    if (seen.empty()) refuse("type", "an enum needs at least one value", symbol.span());
    result.range = {0, std::ssize(seen) - 1};
    symbol.type = machine.types.add(std::move(result));
  } else {
    const Int declared = pool_.range(constant(*declaration.value, machine.types.basic(Kind::Int)).scalar()).lo;
    const Int size = variation_.sizes.contains(symbol.name()) ? variation_.sizes.at(symbol.name()) : declared;
    if (size < 1 || size > kMostMembers) {
      refuse(size < 1 ? "type" : "too-large",
             fmt::format("{} would have {} members, and must have from 1 to {}", symbol.name(), size, kMostMembers),
             declaration.value->span);
    }
    symbol.type = machine.types.symmetric(symbol.name(), size);
  }
}

void Elaborator::name_members(const Symbol& symmetric) {
  const syntax::Expr& named = *symmetric.declaration->named;
  const Activation activation(*this, symmetric);
  for_each({symmetric.type}, named.span, [&](const Binding& member) {
    declare(symmetric.declaration->name, machine.hold(member[0]));
    const Int text = pool_.range(constant(named, machine.types.basic(Kind::String)).scalar()).lo;
    machine.model.symmetric[symmetric.type->symmetric].members[pool_.range(member[0].scalar()).lo] =
        machine.model.strings[text];
  });
}

const std::vector<const Type*>& Elaborator::actor_indices(const Symbol& member) {
  static const std::vector<const Type*> none;
  return member.actor == nullptr ? none : resolve(*member.actor).indices;
}

void Elaborator::resolve_variable(Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  const Type* element = declaration.type ? type(*declaration.type) : nullptr;
  std::vector<Value> starts;
  for_each(actor_indices(symbol), symbol.span(), [&](const Binding& instance) {
    const Activation activation(*this, symbol, instance);
    if (declaration.value) starts.push_back(term(*declaration.value, element));
    if (element == nullptr) element = starts[0].type;
  });
  const Type* all = indexed_by(actor_indices(symbol), element, symbol.span());
  symbol.place = machine.allocate(symbol.full_name(), all, symbol.span(), declaration.is_made);
  for (size_t i = 0; i < starts.size(); ++i) {
    machine.set_start(symbol.place.part(element, static_cast<int>(i) * element->cells), starts[i]);
  }
}

void Elaborator::resolve_watch(Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  std::vector<Value> sources;
  for_each(actor_indices(symbol), symbol.span(), [&](const Binding& instance) {
    const Activation activation(*this, symbol, instance);
    if (!declaration.type) sources.push_back(evaluate(*declaration.value));
  });
  symbol.type = declaration.type ? type(*declaration.type) : machine.storable(sources, symbol.span());
  const Type* all = indexed_by(actor_indices(symbol), symbol.type, symbol.span());
  symbol.place = machine.allocate(symbol.full_name(), all, symbol.span());
  // Evaluated even if the type is given, to put the caches that it reads first.
  for_each(actor_indices(symbol), symbol.span(), [&](const Binding& instance) {
    const Activation activation(*this, symbol, instance);
    if (declaration.type) evaluate(*declaration.value, symbol.type);
  });
  watches.push_back(&symbol);
}

const Type* Elaborator::indexed_by(const std::vector<const Type*>& indices, const Type* element, const Span& span) {
  for (size_t i = indices.size(); i-- > 0;) element = machine.types.array(indices[i], element, span);
  return element;
}

const Type* Elaborator::range_type(const syntax::Type& type) {
  const Value first = constant(*type.first, nullptr);
  const Kind kind = first.type->is(Kind::Duration) ? Kind::Duration : Kind::Int;
  const Type* unbounded = machine.types.basic(kind);
  if (!first.type->is(kind)) refuse_mismatch(unbounded, first.type, type.span);
  const Expr top = term(*type.last, unbounded).scalar();
  const Range range{pool_.range(first.scalar()).lo, pool_.range(top).hi};
  if (range.lo > range.hi) {
    refuse("type", fmt::format("the range {} is empty", machine.types.range(kind, range)->name), type.span);
  }
  if (!Range{1 - kUnbounded, kUnbounded - 1}.covers(range)) {
    refuse("too-large", "a range must be finite, with both ends below 2^60", type.span);
  }
  if (pool_.is_constant(top)) return machine.types.range(kind, range);
  machine.exclude(pool_.less(top, first.scalar()), type.span, "this range is empty");
  return machine.types.range(kind, range, top);
}

const Type* Elaborator::type(const syntax::Type& type) {
  using Form = syntax::Type::Kind;
  const auto level = descend(type.span);
  Types& types = machine.types;
  switch (type.kind) {
    case Form::Range: return range_type(type);
    case Form::Optional: return types.optional(this->type(*type.element), type.span);
    case Form::Set: return types.array(this->type(*type.index), types.basic(Kind::Bool), type.span);
    case Form::Array: {
      const Type* index = this->type(*type.index);
      return types.array(index, this->type(*type.element), type.span);
    }
    case Form::Queue: {
      const Int capacity = pool_.range(constant(*type.first, types.basic(Kind::Int)).scalar()).lo;
      return types.queue(capacity, this->type(*type.element), type.span);
    }
    case Form::Named: break;
  }
  if (const syntax::Expr* sample = sample_of(type)) {
    const Scoped only_typed(machine.context, {});
    return machine.storable({evaluate(*sample)}, type.span);
  }
  const Type* basic = type.first->kind == syntax::Expr::Kind::Name ? types.named(type.first->text) : nullptr;
  const Type* named = basic != nullptr ? basic : meaning(*type.first).type;
  if (named == nullptr) refuse("type", fmt::format("'{}' is not a type", type.first->text), type.span);
  return named;
}

std::vector<const Type*> Elaborator::types(const syntax::Binders& binders) {
  std::vector<const Type*> result(binders.size());
  for (size_t i = binders.size(); i-- > 0;) {
    if (!binders[i].type && i + 1 == binders.size()) refuse("syntax", "this needs a type", binders[i].name.span);
    result[i] = binders[i].type ? type(*binders[i].type) : result[i + 1];
  }
  return result;
}

}  // namespace kr::compile
