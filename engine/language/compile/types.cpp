#include "language/compile/types.hpp"

#include <fmt/core.h>

#include "language/syntax/ast.hpp"

namespace kr::compile {
namespace {

int nesting(const Type* type) {
  int deepest = type->element != nullptr ? nesting(type->element) : 0;
  for (const Type::Field& field : type->fields) deepest = std::max(deepest, nesting(field.type));
  return deepest + 1;
}

void require_shallow(const Type* part, const Span& span) {
  if (nesting(part) >= syntax::kDeepestNesting) {
    refuse("too-deep", fmt::format("this type is nested deeper than the limit of {}", syntax::kDeepestNesting), span);
  }
}

}  // namespace

void require_enumerable(const Type* type, const Span& span, Int most) {
  if (!type->finite_scalar) {
    refuse("type", fmt::format("{} cannot index or be enumerated", type->name), span,
           "use bool, a range such as 0..3, an enum or a symmetric type");
  }
  if (type->top != kFalse)
    refuse("unsolvable", "the parameter decides how many values there are to go through here", span);
  if (type->range.span() >= static_cast<std::uint64_t>(most)) {
    refuse("too-large", fmt::format("{} has more values than the limit of {}", type->name, most), span);
  }
}

int dimensions_of(const Type* type) { return type->is(Kind::Array) ? 1 + dimensions_of(type->element) : 0; }

const Type* enum_within(const Type* hint) {
  while (hint != nullptr && (hint->is(Kind::Optional) || hint->is(Kind::Array))) hint = hint->element;
  return hint != nullptr && hint->is(Kind::Enum) ? hint : nullptr;
}

const Type* array_within(const Type* hint) {
  if (hint != nullptr && hint->is(Kind::Optional)) hint = hint->element;
  return hint != nullptr && hint->is(Kind::Array) ? hint : nullptr;
}

std::optional<Int> ordinal(const Type* type, const std::string& name) {
  if (type == nullptr) return {};
  const auto found = std::ranges::find(type->enumerators, name);
  return found == type->enumerators.end() ? std::nullopt : std::optional(found - type->enumerators.begin());
}

int Types::checked_cells(Int cells, const Span& span) const {
  if (cells > most_elements_) {
    refuse("too-large", fmt::format("a value of this type has more elements than the limit of {}", most_elements_),
           span);
  }
  return static_cast<int>(cells);
}

Types::Types(core::Model& model, Int most_elements) : model_(model), most_elements_(most_elements) {
  basic_[Kind::Bool] = add({.kind = Kind::Bool, .name = "bool", .finite_scalar = true, .range = {0, 1}});
  for (const auto& [kind, name] :
       {std::pair{Kind::Int, "int"}, std::pair{Kind::Duration, "duration"}, std::pair{Kind::Release, "release"},
        std::pair{Kind::String, "string"}, std::pair{Kind::Origin, "origin"}, std::pair{Kind::None, "none"}}) {
    basic_[kind] = add({.kind = kind, .name = name});
  }
}

const Type* Types::named(const std::string& name) const {
  for (const auto& [kind, type] : basic_) {
    if (type->name == name) return type;
  }
  return nullptr;
}

const Type* Types::add(Type type) {
  return model_.types.emplace_back(std::make_shared<const Type>(std::move(type))).get();
}

const Type* Types::intern(Type type) {
  const Type*& known = structural_[{type.kind, type.range.lo, type.range.hi, type.top, type.index, type.element}];
  if (known == nullptr) known = add(std::move(type));
  return known;
}

const Type* Types::symmetric(const std::string& name, Int size) {
  std::string stem = name;
  std::ranges::transform(stem, stem.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto number = static_cast<int>(model_.symmetric.size());
  std::vector<std::string>& members = model_.symmetric.emplace_back(core::SymmetricType{name}).members;
  for (Int i = 1; i <= size; ++i) members.push_back(fmt::format("{}-{}", stem, i));
  return add(
      {.kind = Kind::Symmetric, .name = name, .finite_scalar = true, .range = {0, size - 1}, .symmetric = number});
}

const Type* Types::range(Kind kind, Range range, Expr top) {
  const std::string name = spell(basic(kind), range.lo) + ".." + spell(basic(kind), range.hi);
  return intern({.kind = kind, .name = name, .finite_scalar = true, .range = range, .top = top});
}

const Type* Types::optional(const Type* element, const Span& span) {
  if (element->is(Kind::Optional) || element->is(Kind::None)) refuse("type", "this type is optional already", span);
  require_shallow(element, span);
  const bool compact = element->finite_scalar;
  const bool plain_name = element->name.find_first_of(".[") == std::string::npos;
  return intern({.kind = Kind::Optional,
                 .name = plain_name ? element->name + "?" : "(" + element->name + ")?",
                 .finite_scalar = compact,
                 .range = compact ? Range{element->range.lo - 1, element->range.hi} : Range{},
                 .top = element->top,
                 .cells = compact ? 1 : checked_cells(Int{element->cells} + 1, span),
                 .symmetric = element->symmetric,
                 .element = element});
}

const Type* Types::array(const Type* index, const Type* element, const Span& span) {
  require_enumerable(index, span, most_elements_);
  require_shallow(element, span);
  return intern({.kind = Kind::Array,
                 .name = fmt::format("[{}]{}", index->name, element->name),
                 .cells = checked_cells(index->count() * element->cells, span),
                 .index = index,
                 .element = element});
}

const Type* Types::queue(Int capacity, const Type* element, const Span& span) {
  if (capacity < 1) refuse("type", "a queue needs room for at least one value", span);
  require_shallow(element, span);
  return intern({.kind = Kind::Queue,
                 .name = fmt::format("queue[{}]{}", capacity, element->name),
                 .cells = checked_cells(1 + Int{checked_cells(capacity, span)} * element->cells, span),
                 .index = range(Kind::Int, {0, capacity}),
                 .element = element});
}

const Type* Types::record(std::string name, std::vector<Type::Field> fields, const Span& span) {
  if (fields.empty()) refuse("type", "a struct needs at least one field", span);
  int cells = 0;
  for (Type::Field& field : fields) {
    require_shallow(field.type, span);
    field.offset = cells;
    cells = checked_cells(Int{cells} + field.type->cells, span);
  }
  return add({.kind = Kind::Struct, .name = std::move(name), .cells = cells, .fields = std::move(fields)});
}

const Type* Types::common(const Type* a, const Type* b, const Span& span) {
  if (a == b) return a;
  if (b->is(Kind::None) || (b->is(Kind::Optional) && !a->is(Kind::None))) std::swap(a, b);
  if (a->is(Kind::None)) return b->is(Kind::Optional) ? b : optional(b, span);
  if (a->is(Kind::Optional)) {
    const Type* element = common(a->element, b->is(Kind::Optional) ? b->element : b, span);
    return element == nullptr ? nullptr : optional(element, span);
  }
  if (a->kind != b->kind) return nullptr;
  if (a->is(Kind::Int) || a->is(Kind::Duration)) {
    if (!a->finite_scalar || !b->finite_scalar) return basic(a->kind);
    const auto top_of = [&](const Type* type) {
      return type->top != kFalse ? type->top : model_.pool.constant(type->range.hi);
    };
    const Expr top = model_.pool.make(Op::Max, top_of(a), top_of(b));
    return range(a->kind, a->range.hull(b->range), model_.pool.is_constant(top) ? kFalse : top);
  }
  if (!a->is(Kind::Array) || a->index != b->index) return nullptr;
  const Type* element = common(a->element, b->element, span);
  return element == nullptr ? nullptr : array(a->index, element, span);
}

const std::vector<Leaf>& Types::leaves(const Type* type) {
  if (const auto known = leaves_.find(type); known != leaves_.end()) return known->second;
  std::vector<Leaf> found;
  const auto append = [&](const Type* part, Int member = -1) {
    for (Leaf leaf : leaves(part)) {
      if (member >= 0) leaf.coordinates.push_back({type->index->symmetric, static_cast<int>(member), part->cells});
      found.push_back(std::move(leaf));
    }
  };
  if (type->is(Kind::Struct)) {
    for (const Type::Field& field : type->fields) append(field.type);
  } else if (type->is(Kind::Array)) {
    const Type* index = type->index;
    for (Int i = index->range.lo; i <= index->range.hi; ++i) append(type->element, index->symmetric >= 0 ? i : -1);
  } else if (type->is(Kind::Queue)) {
    append(type->index);
    for (Int i = 0; i < type->index->range.hi; ++i) append(type->element);
  } else if (type->is(Kind::Optional) && !type->finite_scalar) {
    append(basic(Kind::Bool));
    append(type->element);
  } else {
    found.push_back({type});
  }
  return leaves_[type] = std::move(found);
}

std::vector<std::string> Types::paths(const Type* type) const {
  std::vector<std::string> found;
  const auto append = [&](const std::string& prefix, const Type* part) {
    for (const std::string& path : paths(part)) found.push_back(prefix + path);
  };
  if (type->is(Kind::Struct)) {
    for (const Type::Field& field : type->fields) append("." + field.name, field.type);
  } else if (type->is(Kind::Array)) {
    const Type* index = type->index;
    for (Int i = index->range.lo; i <= index->range.hi; ++i) append("[" + spell(index, i) + "]", type->element);
  } else if (type->is(Kind::Queue)) {
    found.emplace_back(".len()");
    for (Int i = 0; i < type->index->range.hi; ++i) append(fmt::format("[{}]", i), type->element);
  } else if (type->is(Kind::Optional) && !type->finite_scalar) {
    found.emplace_back("?");
    append("", type->element);
  } else {
    found.emplace_back();
  }
  return found;
}

std::string Types::spell(const Type* scalar, Int value) const {
  return core::format_value(model_, *scalar, std::array{value});
}

}  // namespace kr::compile
