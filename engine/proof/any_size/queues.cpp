// Bounded queues: a length, and then a place for each value.
#include "proof/any_size/machine.hpp"

namespace kr::any_size {

Term Machine::holds_nth(const Value& queue, Int i) { return logic.less(logic.number(i), queue.scalar()); }

Value Machine::nth(const Value& queue, Int i) {
  return part(queue, queue.type->element, 1 + i * leaves(queue.type->element).size());
}

Value Machine::front(const Place& queue) {
  const Value value = read(queue);
  fail_if(negation(holds_nth(value, 0)));
  return nth(value, 0);
}

void Machine::push(const Place& queue, const Value& value, const Span& span) {
  const Value added = convert(value, queue.type->element);
  const Value before = read(queue);
  const Int capacity = queue.type->index->range.hi;
  fail_if(holds_nth(before, capacity - 1));
  Value after{queue.type, {calculate(core::Op::Add, before.scalar(), logic.number(1))}};
  for (Int i = 0; i < capacity; ++i) {
    const Terms cells = select(logic.equal(before.scalar(), logic.number(i)), added, nth(before, i)).cells;
    after.cells.insert(after.cells.end(), cells.begin(), cells.end());
  }
  write(queue, after, span);
}

void Machine::pop(const Place& queue, const Span& span) {
  front(queue);
  const Value before = read(queue);
  const Int capacity = queue.type->index->range.hi;
  Value after{queue.type, {calculate(core::Op::Sub, before.scalar(), logic.number(1))}};
  for (Int i = 1; i <= capacity; ++i) {
    const Terms cells = (i < capacity ? nth(before, i) : first_value(queue.type->element)).cells;
    after.cells.insert(after.cells.end(), cells.begin(), cells.end());
  }
  write(queue, after, span);
}

}  // namespace kr::any_size
