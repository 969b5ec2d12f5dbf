#include "language/compile/collections.hpp"

#include <fmt/core.h>

namespace kr::compile {
namespace {

Int capacity(const Type* queue) { return queue->index->range.hi; }
Value nth(const Value& queue, Int i) { return queue.part(queue.type->element, 1 + i * queue.type->element->cells); }
Expr holds_nth(Machine& machine, const Value& queue, Int i) {
  return machine.pool.less(machine.pool.constant(i), queue.scalar());
}

}  // namespace

Value length(Machine& machine, const Place& set_or_queue) {
  const Value value = machine.read(set_or_queue);
  Expr total = value.scalar();
  for (size_t i = 1; i < value.cells.size() && is_set(value.type); ++i) {
    total = machine.pool.make(Op::Add, total, value.cells[i]);
  }
  return {machine.types.basic(Kind::Int), {total}};
}

Expr contains(Machine& machine, const Value& set_or_queue, const Value& member, const Span& span) {
  const Type* type = set_or_queue.type;
  if (!is_set(type) && !type->is(Kind::Queue)) {
    refuse("type", fmt::format("'in' needs a set or a queue, not {}", type->name), span);
  }
  core::Pool& pool = machine.pool;
  Expr found = kFalse;
  for (Int i = 0; i < (is_set(type) ? type->index->count() : capacity(type)); ++i) {
    const Value held = is_set(type) ? machine.constant(type->index, type->index->range.lo + i) : nth(set_or_queue, i);
    const Expr present = is_set(type) ? set_or_queue.cells[i] : holds_nth(machine, set_or_queue, i);
    found = pool.either(found, pool.both(present, machine.equal(member, held, span)));
  }
  return found;
}

Expr is_full(Machine& machine, const Place& queue) {
  return holds_nth(machine, machine.read(queue), capacity(queue.type) - 1);
}

Value front(Machine& machine, const Place& queue, const Span& span) {
  const Value value = machine.read(queue);
  machine.fail_if(machine.pool.negate(holds_nth(machine, value, 0)), span, {{"the queue is empty"}});
  return nth(value, 0);
}

Value back_or(Machine& machine, const Place& queue, Value otherwise) {
  const Value value = machine.read(queue);
  for (Int i = 0; i < capacity(queue.type); ++i) {
    otherwise = machine.choose(holds_nth(machine, value, i), nth(value, i), otherwise);
  }
  return otherwise;
}

void push(Machine& machine, const Place& queue, const Value& value, const Span& span) {
  core::Pool& pool = machine.pool;
  const Value added = machine.convert(value, queue.type->element, span);
  machine.fail_if(is_full(machine, queue), span, {{"the queue is full"}});
  const Value before = machine.read(queue);
  const Expr longer = pool.make(Op::Add, before.scalar(), pool.constant(1));
  Value after{queue.type, {pool.make(Op::Min, longer, pool.constant(capacity(queue.type)))}};
  for (Int i = 0; i < capacity(queue.type); ++i) {
    const Cells cells = machine.choose(pool.equal(before.scalar(), pool.constant(i)), added, nth(before, i)).cells;
    after.cells.insert(after.cells.end(), cells.begin(), cells.end());
  }
  machine.write(queue, after, span);
}

void pop(Machine& machine, const Place& queue, const Span& span) {
  core::Pool& pool = machine.pool;
  front(machine, queue, span);
  Value value = machine.read(queue);
  const Cells vacant = machine.first_value(queue.type->element, span).cells;
  value.cells[0] = pool.make(Op::Max, pool.make(Op::Sub, value.scalar(), pool.constant(1)), pool.constant(0));
  value.cells.erase(value.cells.begin() + 1, value.cells.begin() + 1 + queue.type->element->cells);
  value.cells.insert(value.cells.end(), vacant.begin(), vacant.end());
  machine.write(queue, value, span);
}

}  // namespace kr::compile
