#include "language/compile/machine.hpp"

#include <fmt/core.h>

#include <bit>

namespace kr::compile {

Machine::Machine(core::Model& model, int widest_state)
    : model(model), pool(model.pool), types(model), widest_state_(widest_state) {
  string("");
  model.origins.emplace_back();
}

void Machine::fail_if(Expr condition, const Span& span, core::Sentence message) {
  const Expr when = pool.both(pool.both(here(), pool.negate(context.cut)), condition);
  if (when != kFalse) context.errors.push_back({when, std::move(message), span});
}

void Machine::exclude(Expr condition, const Span& span, const std::string& message) {
  if (condition == kTrue) refuse("type", message, span);
  if (condition != kFalse) model.errors.push_back({condition, {{message}}, span});
}

void Machine::require_known(std::span<const Expr> cells, const Span& span) const {
  if (model.unknowns.empty()) return;
  for (const int index : pool.reads(cells, Op::Unknown)) {
    refuse(
        "unsolvable",
        fmt::format("'{}' decides the shape of the model here, so it cannot be left open", model.unknowns[index].name),
        span);
  }
}

Place Machine::allocate(const std::string& name, const Type* type, const Span& span, bool bookkeeping) {
  Place place{type, state_, {{kTrue, static_cast<int>(model.slots.size())}}};
  const std::vector<Leaf>& leaves = types.leaves(type);
  for (const Leaf& leaf : leaves) {
    if (leaf.type->is(Kind::Symmetric)) {
      refuse("type", fmt::format("a {} cannot be stored: no member comes first", leaf.type->name), span,
             fmt::format("store a {}? instead", leaf.type->name));
    }
    if (!leaf.type->finite_scalar) {
      refuse("type", fmt::format("'{}' cannot be part of the state: {} is not finite", name, leaf.type->name), span,
             "give it a finite type, such as 0..3 or 0s..5m");
    }
    state_bits_ += static_cast<int>(std::bit_width(leaf.type->range.span()));
  }
  if ((state_bits_ > widest_state_ && model.unknowns.empty()) || model.slots.size() + leaves.size() > kMostElements) {
    refuse("too-large", fmt::format("with '{}', a state is wider than the limit of {} bits", name, widest_state_),
           span);
  }
  const std::vector<std::string> paths = types.paths(type);
  for (size_t i = 0; i < leaves.size(); ++i) {
    const Leaf& leaf = leaves[i];
    model.slots.push_back({name + paths[i], leaf.type, leaf.type->range, leaf.coordinates, bookkeeping});
    start_.push_back(leaf.first());
  }
  return place;
}

Value Machine::start_of(const Place& variable) {
  Value start{variable.type, {}};
  for (int slot = variable.choices[0].offset; std::ssize(start.cells) < variable.type->cells; ++slot)
    start.cells.push_back(open_start_.contains(slot) ? open_start_[slot] : pool.constant(start_[slot]));
  return start;
}

void Machine::set_start(const Place& variable, const Value& constant) {
  for (size_t i = 0; i < constant.cells.size(); ++i) {
    const int slot = variable.choices[0].offset + static_cast<int>(i);
    start_[slot] = pool.range(constant.cells[i]).lo;
    if (!pool.is_constant(constant.cells[i])) open_start_[slot] = constant.cells[i];
  }
}

Expr Machine::before_step(int slot) {
  return pool.slot(slot, model.slots[slot].range, context.reads_old ? Op::Old : Op::Slot);
}

Place Machine::hold(Value value, const char* fixed) {
  auto storage = std::make_shared<Storage>(Storage{std::move(value.cells), ++births_, context.path});
  return {.type = value.type, .storage = std::move(storage), .fixed = fixed};
}

Place Machine::element(const Place& array, const Value& index, const Span& span) {
  const Type* domain = array.type->index;
  const Expr key = convert(index, domain, span).scalar();
  const Range possible = pool.range(key);
  Place place = array.part(array.type->element, 0);
  place.choices.clear();
  for (const Place::Choice& outer : array.choices) {
    for (Int i = std::max(possible.lo, domain->range.lo); i <= std::min(possible.hi, domain->range.hi); ++i) {
      const Expr when = pool.both(outer.when, pool.equal(key, pool.constant(i)));
      const int offset = outer.offset + static_cast<int>(i - domain->range.lo) * place.type->cells;
      if (when != kFalse) place.choices.push_back({when, offset});
    }
  }
  // The index has failed already, so any element will do.
  if (place.choices.empty()) place.choices.push_back({kFalse, array.choices[0].offset});
  return place;
}

Place Machine::unwrap(const Place& place, const Span& span) {
  if (!place.type->is(Kind::Optional) || place.type->finite_scalar) return place;
  fail_if(pool.negate(read(place.part(types.basic(Kind::Bool), 0)).scalar()), span, {{"this is none"}});
  return place.part(place.type->element, 1);
}

Expr Machine::cell(const Storage& storage, int index) {
  if (&storage != state_.get()) return storage.cells[index];
  const auto written = context.written.find(index);
  return written == context.written.end() ? before_step(index) : written->second;
}

void Machine::note(const Storage& storage, int cell, const Access& access) {
  if (context.only_shown || here() == kFalse) return;
  for (LoopOrder& loop : context.loops) loop.note(storage, cell, access);
}

void Machine::note(const Read& read) {
  if (context.held_reads != nullptr) return context.held_reads->push_back(read);
  note(*read.storage, read.cell, {Access::Kind::Read});
}

Value Machine::read(const Place& place) {
  if (!context.loops.empty() && !place.storage->constant) {
    for (const Place::Choice& choice : place.choices) {
      for (int i = 0; i < place.type->cells; ++i) note({place.storage, choice.offset + i});
    }
  }
  return read_unnoted(place);
}

Value Machine::read_unnoted(const Place& place) {
  Value value{place.type, {}};
  for (int i = 0; i < place.type->cells; ++i) {
    Expr result = cell(*place.storage, place.choices.back().offset + i);
    for (auto choice = place.choices.rbegin() + 1; choice != place.choices.rend(); ++choice) {
      result = pool.choose(choice->when, cell(*place.storage, choice->offset + i), result);
    }
    value.cells.push_back(result);
  }
  return value;
}

void Machine::write(const Place& place, const Value& value, const Span& span, const std::optional<Access>& access) {
  if (place.fixed != nullptr) refuse("type", fmt::format("this cannot be assigned: it is {}", place.fixed), span);
  const bool to_state = is_state(place);
  if (to_state && !context.may_write) {
    refuse("type", "this changes the state, but is reached from a guard, a property or a constant", span);
  }
  const Cells cells = convert(value, place.type, span).cells;
  const Expr local_path = context.path == place.storage->declared_under ? kTrue : context.path;
  const Expr path = to_state ? here() : local_path;
  for (const Place::Choice& choice : place.choices) {
    const Expr when = pool.both(path, choice.when);
    for (int i = 0; i < place.type->cells && when != kFalse; ++i) {
      const int index = choice.offset + i;
      const Access plain =
          pool.is_constant(cells[i]) ? Access{Access::Kind::SameConstant, cells[i]} : Access{Access::Kind::Write};
      note(*place.storage, index, access.value_or(plain));
      const Expr stored = pool.choose(when, cells[i], cell(*place.storage, index));
      (to_state ? context.written[index] : place.storage->cells[index]) = stored;
    }
  }
}

}  // namespace kr::compile
