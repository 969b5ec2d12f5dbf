// What an expression is lowered to. An array or a struct is never built: it is a way to get the term for any part, so
// that `q in residents(n)` comes to a test of q alone.
#pragma once

#include "language/evaluate/machine.hpp"

namespace kr::evaluate {

struct Value {
  using Parts = std::function<Value(Node)>;

  const Type* type = nullptr;
  Node term = nullptr;  // A scalar, a queue's length, or whether an optional of more than one cell is present.
  std::shared_ptr<const Parts> parts{};

  // By an array's index, a place in a queue, the number of a field, or 0 for what an optional holds.
  [[nodiscard]] Value part(Node key) const { return (*parts)(key); }
};

// The columns of one variable, in the shape of its type.
struct Storage {
  const Type* type = nullptr;
  Column* column = nullptr;
  std::vector<Storage> parts{};
};

class Values {
 public:
  Values(Machine& machine, compile::Types& types) : store_(machine.store), terms_(machine.terms), types_(types) {}

  static Value composite(const Type* type, Node term, Value::Parts parts);
  [[nodiscard]] Value boolean(Node truth) const { return {types_.basic(Kind::Bool), truth}; }
  Value constant(const Type* type, Int value) { return {type, terms_.constant(value)}; }
  Value variable(const Type* type) { return {type, terms_.variable(range_of(type))}; }
  Value first(const Type* type);
  Value field(const Value& record, size_t number) { return record.part(terms_.constant(static_cast<Int>(number))); }

  // The array that has this element for each value of the variable.
  Value array(const Type* type, Node variable, const Value& element);
  Value substitute(const Value& value, Terms::Substitution substitution);
  Value require(const Value& value, Node condition, const Span& span, std::string message);
  Value choose(Node condition, const Value& then, const Value& otherwise);
  Value unwrap(const Value& value, const Span& span);
  Value convert(const Value& value, const Type* type, const Span& span);
  Value convert_or_fill(const Value& value, const Type* type, const Span& span);
  Node equal(const Value& a, const Value& b);
  Value arithmetic(Op op, const Value& a, const Value& b, const Span& span);

  // value_storage.cpp
  // `like` has the role, the name and any axes that come before the type's own.
  Storage allocate(const Type* type, Column like);
  Storage allocate(const std::string& name, const std::vector<const Type*>& indices, const Type* type,
                   Column::Role role, bool bookkeeping = false);
  Value stored(const Storage& storage, const Nodes& indices, bool earlier = false);
  Value returned(Routine& function, const Type* type, Node cell);
  Layout layout(const Value& value);
  // For all values of `over` at once.
  Statement assignment(const Value& target, const Value& value, const Nodes& over = {});

  Node contains(const Value& set_or_queue, const Value& member);
  Value length(const Value& set_or_queue);
  Value front(const Value& queue, const Span& span);
  Value pushed(const Value& queue, const Value& value, const Span& span);
  Value popped(const Value& queue, const Span& span);

 private:
  using Transform = std::shared_ptr<const std::function<Node(Node)>>;
  using VisitLeaf = std::function<void(const Leaf&, Node other)>;

  static Value transformed(const Value& value, const Transform& transform);
  Node present(const Value& value);
  Value payload(const Value& optional);
  Value to_optional(const Value& value, const Type* type, const Span& span);
  Node optionals_equal(const Value& a, const Value& b);
  Node duration_arithmetic(Op op, const Value& a, const Value& b, const Span& span);
  Node checked(Op op, Node a, Node b, const Span& span);
  void each_leaf(const Value& value, const Value* other, Leaf at, const VisitLeaf& visit);

  Store& store_;
  Terms& terms_;
  compile::Types& types_;
};

inline bool is_scalar(const Type* type) { return type->finite_scalar || type->kind < Kind::Optional; }
// The indices of an array, or the places of a queue.
inline Range keys_of(const Type* type) {
  return type->is(Kind::Queue) ? Range{0, type->index->range.hi - 1} : type->index->range;
}

}  // namespace kr::evaluate
