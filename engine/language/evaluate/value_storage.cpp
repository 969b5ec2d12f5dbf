// Values that lie in columns or cells, and the methods of sets and queues.
#include "language/evaluate/value.hpp"

namespace kr::evaluate {
namespace {

void add_axis(Column& column, const Type* type, Range keys) {
  column.axes.push_back({type, keys.lo, size_of(keys)});
  column.path.emplace_back();
}

}  // namespace

Storage Values::allocate(const Type* type, Column like) {
  const auto named = [&](const std::string& suffix) {
    Column longer = like;
    longer.path.back() += suffix;
    return longer;
  };
  Storage storage{type};
  if (is_scalar(type)) {
    like.type = type;
    storage.column = &store_.add(std::move(like));
    return storage;
  }
  for (const Type::Field& field : type->fields) storage.parts.push_back(allocate(field.type, named("." + field.name)));
  if (type->is(Kind::Optional)) storage.column = allocate(types_.basic(Kind::Bool), named("?")).column;
  if (type->is(Kind::Queue)) storage.column = allocate(type->index, named(".len()")).column;
  if (type->index != nullptr) add_axis(like, type->index, keys_of(type));
  if (type->element != nullptr) storage.parts.push_back(allocate(type->element, std::move(like)));
  return storage;
}

Storage Values::allocate(const std::string& name, const std::vector<const Type*>& indices, const Type* type,
                         Column::Role role, bool bookkeeping) {
  Column like{.role = role, .path = {name}, .bookkeeping = bookkeeping, .variable = store_.new_variable()};
  for (const Type* index : indices) add_axis(like, index, index->range);
  return allocate(type, std::move(like));
}

Value Values::stored(const Storage& storage, const Nodes& indices, bool earlier) {
  Column* column = storage.column;
  const Node term = column != nullptr ? terms_.load(earlier ? store_.earlier(*column) : *column, indices) : nullptr;
  if (storage.parts.empty()) return {storage.type, term};
  return composite(storage.type, term, [=, this, parts = storage.parts.data(), type = storage.type](Node key) {
    if (type->index == nullptr) return stored(parts[key->value], indices, earlier);
    Nodes longer = indices;
    longer.push_back(key);
    return stored(parts[0], longer, earlier);
  });
}

Value Values::returned(Routine& function, const Type* type, Node cell) {
  if (is_scalar(type)) return {type, terms_.call(function, cell, range_of(type))};
  Node term = nullptr;
  if (type->is(Kind::Optional)) term = terms_.call(function, cell, {0, 1});
  if (type->is(Kind::Queue)) term = terms_.call(function, cell, type->index->range);
  return composite(type, term, [=, this, &function](Node key) {
    const auto further = [&](Node from, Int cells) { return terms_.arithmetic(Op::Add, from, terms_.constant(cells)); };
    if (type->is(Kind::Struct)) {
      const Type::Field& field = type->fields[key->value];
      return returned(function, field.type, further(cell, field.offset));
    }
    const Node place = type->is(Kind::Array) ? further(key, -type->index->range.lo) : key;
    const Node skipped = terms_.arithmetic(Op::Mul, place, terms_.constant(type->element->cells));
    return returned(function, type->element,
                    further(terms_.arithmetic(Op::Add, cell, skipped), term != nullptr ? 1 : 0));
  });
}

void Values::each_leaf(const Value& value, const Value* other, Leaf at, const VisitLeaf& visit) {
  const auto descend = [&](Node key, const Leaf& inner) {
    const Value beside = other != nullptr ? other->part(key) : Value{};
    each_leaf(value.part(key), other != nullptr ? &beside : nullptr, inner, visit);
  };
  const Type* type = value.type;
  if (value.term != nullptr) {
    at.term = value.term;
    visit(at, other != nullptr ? other->term : nullptr);
    ++at.offset;
  }
  if (!value.parts) return;
  for (Int i = 0; i < std::ssize(type->fields); ++i) {
    descend(terms_.constant(i), at);
    at.offset += type->fields[i].type->cells;
  }
  if (type->is(Kind::Optional)) descend(terms_.constant(0), at);
  if (type->index == nullptr) return;
  at.indices.push_back(terms_.variable(keys_of(type)));
  at.strides.push_back(type->element->cells);
  descend(at.indices.back(), at);
}

Layout Values::layout(const Value& value) {
  Layout result{value.type};
  each_leaf(value, nullptr, {}, [&](const Leaf& leaf, Node) { result.leaves.push_back(leaf); });
  return result;
}

// Only the cells that differ are looked for, unless they are so few that each may as well be checked for errors.
Statement Values::assignment(const Value& target, const Value& value, const Nodes& over) {
  constexpr Int kFewCells = 64;
  Statement statement{.kind = Statement::Kind::Assign};
  each_leaf(target, &value, {.indices = over}, [&](const Leaf& leaf, Node given) {
    const Int cells = choices_of(leaf.indices).value_or(core::kLargestInt);
    const bool each = cells == 1 || (cells <= kFewCells && (given->may_fail || leaf.term->may_fail));
    statement.copies.push_back(
        {leaf.term, given, {leaf.indices, each ? terms_.truth(true) : terms_.differ(leaf.term, given)}});
  });
  return statement;
}

Node Values::contains(const Value& set_or_queue, const Value& member) {
  const Type* type = set_or_queue.type;
  if (type->is(Kind::Array) && member.type == type->index) return set_or_queue.part(member.term).term;
  const Node key = terms_.variable(keys_of(type));
  const Value held = set_or_queue.part(key);
  if (type->is(Kind::Array)) return terms_.exists(key, terms_.all({equal(member, {type->index, key}), held.term}));
  return terms_.exists(key, terms_.all({terms_.less(key, set_or_queue.term), equal(member, held)}));
}

Value Values::length(const Value& set_or_queue) {
  if (set_or_queue.type->is(Kind::Queue)) return {types_.basic(Kind::Int), set_or_queue.term};
  const Node key = terms_.variable(keys_of(set_or_queue.type));
  return {types_.basic(Kind::Int), terms_.sum(key, set_or_queue.part(key).term)};
}

Value Values::front(const Value& queue, const Span& span) {
  return require(field(queue, 0), terms_.less(terms_.constant(0), queue.term), span, "the queue is empty");
}

Value Values::pushed(const Value& queue, const Value& value, const Span& span) {
  const Node longer = terms_.check(terms_.arithmetic(Op::Add, queue.term, terms_.constant(1)), queue.type->index->range,
                                   terms_.hazard({span, "the queue is full"}));
  return composite(queue.type, longer, [this, queue, added = convert(value, queue.type->element, span)](Node key) {
    return choose(terms_.equal(key, queue.term), added, queue.part(key));
  });
}

Value Values::popped(const Value& queue, const Span& span) {
  const Node shorter = terms_.check(terms_.arithmetic(Op::Sub, queue.term, terms_.constant(1)),
                                    queue.type->index->range, terms_.hazard({span, "the queue is empty"}));
  return composite(queue.type, shorter, [this, queue](Node key) {
    const Node next = terms_.arithmetic(Op::Add, key, terms_.constant(1));
    return choose(terms_.less(next, queue.term), queue.part(next), first(queue.type->element));
  });
}

}  // namespace kr::evaluate
