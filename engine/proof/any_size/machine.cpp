#include "proof/any_size/machine.hpp"

namespace kr::any_size {

void refuse_construct(const std::string& what, const Span& span, std::string hint) {
  refuse("any-size", "--any-size cannot handle " + what, span, std::move(hint));
}

Place Place::part(const Type* of, size_t offset) const {
  Place inner = *this;
  inner.type = of;
  for (Choice& choice : inner.choices) choice.offset += offset;
  return inner;
}

Machine::Machine(Logic& logic, compile::Types& types)
    : logic(logic),
      types(types),
      context(fresh_context()),
      state(std::make_shared<Storage>(Storage{{}, 0, logic.truth(true)})) {}

Machine::Context Machine::fresh_context() const {
  return {logic.truth(true), logic.truth(true), logic.truth(false), logic.truth(false)};
}

void Machine::begin(const Terms& cells) {
  context = fresh_context();
  state->cells = start = cells;
  accesses_.clear();
  work = 0;
}

void Machine::fail_if(const Term& condition) {
  context.fails = either(context.fails, both(both(here(), negation(context.cut)), condition));
}

void Machine::limit(const Span& span) {
  if (quantifier_born_) refuse_construct("a limit within a quantifier over a symmetric type", span);
  context.cut = either(context.cut, here());
}

const std::vector<Leaf>& Machine::leaves(const Type* type) {
  if (const auto known = leaves_.find(type); known != leaves_.end()) return known->second;
  std::vector<Leaf> found;
  const auto append = [&](const std::string& path, const Type* part, const Type* index = nullptr) {
    for (Leaf leaf : leaves(part)) {
      if (index != nullptr) leaf.indices.insert(leaf.indices.begin(), index);
      leaf.path.insert(0, path);
      found.push_back(std::move(leaf));
    }
  };
  if (type->is(Kind::Struct)) {
    for (const Type::Field& field : type->fields) append("." + field.name, field.type);
  } else if (type->is(Kind::Array) && type->index->symmetric >= 0) {
    append("[]", type->element, type->index);
  } else if (type->is(Kind::Array)) {
    for (Int i = type->index->range.lo; i <= type->index->range.hi; ++i)
      append("[" + types.spell(type->index, i) + "]", type->element);
  } else if (type->is(Kind::Queue)) {
    append(".len()", type->index);
    for (Int i = 0; i < type->index->range.hi; ++i) append("[" + std::to_string(i) + "]", type->element);
  } else if (type->is(Kind::Optional) && !type->finite_scalar) {
    append("?", types.basic(Kind::Bool));
    append("", type->element);
  } else {
    found.push_back({type});
  }
  return leaves_[type] = std::move(found);
}

size_t Machine::offset_of(const Type* record, size_t field) {
  size_t offset = 0;
  for (size_t i = 0; i < field; ++i) offset += leaves(record->fields[i].type).size();
  return offset;
}

Place Machine::hold(Value value) {
  auto storage = std::make_shared<Storage>(Storage{std::move(value.cells), ++births_, context.path});
  return {value.type, std::move(storage), {{logic.truth(true), 0}}};
}

Place Machine::element(const Place& array, const Value& index) {
  const Type* domain = array.type->index;
  const Term key = convert(index, domain).scalar();
  Place place = array.part(array.type->element, 0);
  if (domain->symmetric >= 0) {
    place.keys.push_back(key);
    place.key_types.push_back(domain);
    return place;
  }
  place.choices.clear();
  for (const Place::Choice& outer : array.choices) {
    size_t offset = outer.offset;
    for (const Value& each : values_of(domain)) {
      const Term when = both(outer.when, logic.equal(key, each.scalar()));
      if (!when.is_false()) place.choices.push_back({when, offset});
      offset += leaves(place.type).size();
    }
  }
  // The index has failed already, so any element will do.
  if (place.choices.empty()) place.choices.push_back({logic.truth(false), array.choices[0].offset});
  return place;
}

Place Machine::at(Place array, const Values& indices) {
  for (const Value& index : indices) array = element(array, index);
  return array;
}

Place Machine::unwrap(const Place& place) {
  if (!place.type->is(Kind::Optional) || place.type->finite_scalar) return place;
  fail_if(negation(read(place.part(types.basic(Kind::Bool), 0)).scalar()));
  return place.part(place.type->element, 1);
}

Terms Machine::key_holes(const Place& place, const Leaf& leaf) {
  Terms holes;
  for (size_t i = 0; i < place.keys.size(); ++i)
    holes.push_back(logic.hole(place.keys[i].get_sort(), leaf.indices.size() + place.keys.size() - 1 - i));
  return holes;
}

void Machine::note(const Place& place, size_t cell, const Leaf& leaf, Use use, const Term& written) {
  if (!shared_by_rounds(place) || here().is_false()) return;
  Leaf whole{leaf.type, place.key_types};
  whole.indices.insert(whole.indices.end(), leaf.indices.begin(), leaf.indices.end());
  accesses_.push_back({place.storage, cell, use, place.keys, std::move(whole), place.storage->cells[cell], written});
}

Value Machine::read(const Place& place, bool noted) {
  const Terms& cells = place.storage == state && context.reads_old ? old : place.storage->cells;
  Value value{place.type, {}};
  for (const Leaf& leaf : leaves(place.type)) {
    const size_t i = value.cells.size();
    Term result = cells[place.choices.back().offset + i];
    for (auto choice = place.choices.rbegin(); choice != place.choices.rend(); ++choice) {
      result = choose(choice->when, cells[choice->offset + i], result);
      if (noted) note(place, choice->offset + i, leaf, Use::Read, result);
    }
    value.cells.push_back(substituted(result, key_holes(place, leaf), place.keys));
  }
  return value;
}

void Machine::write(const Place& place, const Value& value, const Span& span, Use use) {
  if (quantifier_born_ && place.storage->born <= *quantifier_born_)
    refuse_construct("a write within a quantifier over a symmetric type", span, "use a for loop");
  const Terms cells = convert(value, place.type).cells;
  const Term local_path = z3::eq(context.path, place.storage->declared_under) ? logic.truth(true) : context.path;
  const Term path = place.storage == state ? here() : local_path;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Leaf& leaf = leaves(place.type)[i];
    const Terms holes = key_holes(place, leaf);
    Term there = path;
    for (size_t key = 0; key < holes.size(); ++key) there = both(there, holes[key] == place.keys[key]);
    for (const auto& [when, offset] : place.choices) {
      note(place, offset + i, leaf, use, cells[i]);
      Term& cell = place.storage->cells[offset + i];
      cell = choose(both(there, when), cells[i], cell);
    }
  }
}

}  // namespace kr::any_size
