// Making, converting and comparing values.
#include <fmt/core.h>

#include "language/compile/machine.hpp"

namespace kr::compile {

void refuse_mismatch(const Type* wanted, const Type* found, const Span& span) {
  std::string hint;
  if (wanted->is(Kind::Duration) && found->is(Kind::Int)) hint = "a duration needs a unit, as in 5s";
  if (wanted->is(Kind::Symmetric) && found->is(Kind::None)) hint = fmt::format("only a {}? can be none", wanted->name);
  refuse("type", fmt::format("expected {}, found {}", wanted->name, found->name), span, hint);
}

Value Machine::string(const std::string& text) {
  const auto [entry, fresh] = strings_.try_emplace(text, model.strings.size());
  if (fresh) model.strings.push_back(text);
  return constant(types.basic(Kind::String), entry->second);
}

Value Machine::placeholder(const Type* type) {
  Value value{type, {}};
  for (const Leaf& leaf : types.leaves(type)) value.cells.push_back(pool.constant(leaf.first()));
  return value;
}

Value Machine::first_value(const Type* type, const Span& span) {
  for (const Leaf& leaf : types.leaves(type)) {
    if (leaf.type->is(Kind::Symmetric)) {
      refuse("type", fmt::format("this needs a value: no {} comes first", leaf.type->name), span,
             fmt::format("a {}? starts as none", leaf.type->name));
    }
  }
  return placeholder(type);
}

Expr Machine::present(const Value& optional) {
  if (!optional.type->finite_scalar) return optional.scalar();
  return pool.negate(pool.equal(optional.scalar(), pool.constant(optional.type->range.lo)));
}

// Meaningful only where the value is present.
Value Machine::payload(const Value& optional) {
  const Type* element = optional.type->element;
  if (!optional.type->finite_scalar) return optional.part(element, 1);
  if (element->is(Kind::Bool)) return boolean(pool.equal(optional.scalar(), kTrue));
  if (element->is(Kind::Enum) || element->is(Kind::Symmetric)) return {element, optional.cells};
  return {element, {pool.make(Op::Max, optional.scalar(), pool.constant(element->range.lo))}};
}

Value Machine::unwrap(const Value& value, const Span& span) {
  if (!value.type->is(Kind::Optional)) return value;
  fail_if(pool.negate(present(value)), span,
          {{fmt::format("this is none, where a {} is needed", value.type->element->name)}});
  return payload(value);
}

Value Machine::to_optional(const Value& value, const Type* type, const Span& span) {
  Value none = type->finite_scalar ? placeholder(type) : first_value(type, span);
  if (value.type->is(Kind::None)) return none;
  const bool optional = value.type->is(Kind::Optional);
  const Expr some = optional ? present(value) : kTrue;
  const auto guard = assuming(some);
  Value wrapped{type, convert(optional ? payload(value) : value, type->element, span).cells};
  if (!type->finite_scalar) wrapped.cells.insert(wrapped.cells.begin(), kTrue);
  return choose(some, wrapped, none);
}

// Past the check the step has failed, so clamping changes no result. It keeps the bounds of later arithmetic tight.
Expr Machine::within(const Value& number, const Type* type, const Span& span) {
  const bool open = type->top != kFalse;
  if (!type->finite_scalar || (!open && type->range.covers(pool.range(number.scalar())))) return number.scalar();
  const Expr lo = pool.constant(type->range.lo);
  const Expr hi = open ? type->top : pool.constant(type->range.hi);
  fail_if(pool.either(pool.less(number.scalar(), lo), pool.less(hi, number.scalar())), span,
          {{"", number.type, number.cells}, {" is outside the range " + type->name}});
  return pool.make(Op::Max, pool.make(Op::Min, number.scalar(), hi), lo);
}

Value Machine::convert(const Value& value, const Type* type, const Span& span) {
  const Type* from = value.type;
  if (from == type) return value;
  if (type->is(Kind::Optional)) return to_optional(value, type, span);
  if (from->is(Kind::Optional)) return convert(unwrap(value, span), type, span);
  if (from->kind == type->kind && (type->is(Kind::Int) || type->is(Kind::Duration))) {
    return {type, {within(value, type, span)}};
  }
  if (!from->is(Kind::Array) || !type->is(Kind::Array) || from->index != type->index) refuse_mismatch(type, from, span);
  Value result{type, {}};
  for (Int i = 0; i < type->index->count(); ++i) {
    const Cells cells = convert(value.part(from->element, i * from->element->cells), type->element, span).cells;
    result.cells.insert(result.cells.end(), cells.begin(), cells.end());
  }
  return result;
}

Value Machine::convert_or_fill(const Value& value, const Type* type, const Span& span) {
  if (dimensions_of(type) <= dimensions_of(value.type)) return convert(value, type, span);
  const Cells element = convert_or_fill(value, type->element, span).cells;
  Value result{type, {}};
  for (Int i = 0; i < type->index->count(); ++i)
    result.cells.insert(result.cells.end(), element.begin(), element.end());
  return result;
}

Value Machine::choose(Expr condition, const Value& then, const Value& otherwise) {
  Value result = then;
  for (size_t i = 0; i < result.cells.size(); ++i) {
    result.cells[i] = pool.choose(condition, then.cells[i], otherwise.cells[i]);
  }
  return result;
}

Expr Machine::equal(const Value& a, const Value& b, const Span& span) {
  const Type* type = types.common(a.type, b.type, span);
  if (type == nullptr || (!a.type->is(Kind::Optional) && !b.type->is(Kind::Optional) && type->is(Kind::Optional))) {
    refuse("type", fmt::format("cannot compare {} with {}", a.type->name, b.type->name), span,
           a.type->is(Kind::Duration) || b.type->is(Kind::Duration) ? "a duration needs a unit, as in 5s" : "");
  }
  const Cells left = convert(a, type, span).cells;
  const Cells right = convert(b, type, span).cells;
  const std::vector<Leaf>& leaves = types.leaves(type);
  Expr same = kTrue;
  for (size_t i = 0; i < leaves.size(); ++i) same = pool.both(same, pool.equal(left[i], right[i]));
  for (size_t i = 0; i < leaves.size() && same != kFalse && !context.only_shown; ++i) {
    if (!leaves[i].type->is(Kind::String) && !leaves[i].type->is(Kind::Origin)) continue;
    const Range x = pool.range(left[i]);
    const Range y = pool.range(right[i]);
    twins.mark_significant(leaves[i].type->kind, {std::max(x.lo, y.lo), std::min(x.hi, y.hi)});
  }
  return same;
}

const Type* Machine::storable(const std::vector<Value>& values, const Span& span) {
  const Type* type = values[0].type;
  for (const Value& value : values) {
    const Type* shared = types.common(type, value.type, span);
    if (shared == nullptr) refuse_mismatch(type, value.type, span);
    type = shared;
  }
  std::vector<const Type*> indices;
  const Type* leaf = type;
  for (; leaf->is(Kind::Array); leaf = leaf->element) indices.push_back(leaf->index);
  if (leaf->finite_scalar || (!leaf->is(Kind::Int) && !leaf->is(Kind::Duration))) return type;
  Range hull = pool.range(values[0].scalar());
  for (const Value& value : values) {
    for (const Expr cell : value.cells) hull = hull.hull(pool.range(cell));
  }
  if (hull.hi >= kUnbounded) return type;
  type = types.range(leaf->kind, hull);
  for (; !indices.empty(); indices.pop_back()) type = types.array(indices.back(), type, span);
  return type;
}

}  // namespace kr::compile
