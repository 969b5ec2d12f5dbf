// Sets and bounded queues.
#pragma once

#include "language/compile/machine.hpp"

namespace kr::compile {

inline bool is_set(const Type* type) { return type->is(Kind::Array) && type->element->is(Kind::Bool); }

Value length(Machine& machine, const Place& set_or_queue);
Expr contains(Machine& machine, const Value& set_or_queue, const Value& member, const Span& span);

Expr is_full(Machine& machine, const Place& queue);
Value front(Machine& machine, const Place& queue, const Span& span);
// The last value in the queue, or `otherwise` if it is empty.
Value back_or(Machine& machine, const Place& queue, Value otherwise);
void push(Machine& machine, const Place& queue, const Value& value, const Span& span);
void pop(Machine& machine, const Place& queue, const Span& span);

}  // namespace kr::compile
