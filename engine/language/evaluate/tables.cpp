#include "language/evaluate/tables.hpp"

#include "language/compile/inputs.hpp"

namespace kr::evaluate {

Tables::Tables(core::Model& names, Budget& budget) : names_(names), budget_(budget) {
  string("");
  origin({});
}

Int Tables::origin(const Origin& object) {
  const auto [entry, fresh] = origins_.try_emplace(
      {object.name, object.kind, object.name_space, object.file, object.line}, names_.origins.size());
  if (fresh) names_.origins.push_back(object);
  return entry->second;
}

Int Tables::string(const std::string& text) {
  const auto [entry, fresh] = strings_.try_emplace(text, names_.strings.size());
  if (fresh) names_.strings.push_back(text);
  return entry->second;
}

// A column knows the range of what is in it, so whatever no object in the input uses folds away.
void Tables::supply(const Storage& storage, const Data& data, Route route, const Span& span) {
  if (storage.column != nullptr && !storage.type->is(Kind::Queue)) {
    storage.column->fill = [=, this, &data, is_flag = !storage.parts.empty()](Column& column) {
      if (column.size > Sparse<Int>::kMostDense) budget_.reserve(column.size * sizeof(Int));
      read({column, route, is_flag, span}, data, 0, 0, 0);
      column.range = {column.at(0), column.at(0)};
      column.cells.each([&](Int cell, Int) { column.range = column.range.hull({column.at(cell), column.at(cell)}); });
    };
  }
  route.emplace_back(storage.type, 0);
  for (const Storage& part : storage.parts) {
    supply(part, data, route, span);
    ++route.back().second;
  }
}

void Tables::read(const Reading& reading, const Data& data, size_t depth, size_t axis, Int cell) {
  if (std::holds_alternative<std::monostate>(data.value)) return;
  Column& column = reading.column;
  if (depth == reading.route.size()) {
    const Int value = reading.is_flag ? 1 : scalar(data, column.type, reading.span);
    if (value != column.first) column.cells[cell] = value - column.first;
    return;
  }
  const auto& [type, field] = reading.route[depth];
  if (type->is(Kind::Optional)) return read(reading, data, depth + 1, axis, cell);
  if (const auto* record = std::get_if<Data::Record>(&data.value); record != nullptr && type->is(Kind::Struct)) {
    const auto given = std::ranges::find(*record, type->fields[field].name, &Data::Field::name);
    if (given != record->end()) read(reading, given->data, depth + 1, axis, cell);
    return;
  }
  if (const auto* set = std::get_if<Data::Set>(&data.value)) {
    if (!type->is(Kind::Array) || std::ssize(*set) > type->index->count()) compile::refuse_table(type, reading.span);
    const Data member{true};
    for (Int i = 0; i < std::ssize(*set); ++i) {
      if ((*set)[i]) read(reading, member, depth + 1, axis + 1, cell + i * column.axes[axis].stride);
    }
    return;
  }
  const auto* list = std::get_if<Data::List>(&data.value);
  if (list == nullptr || !type->is(Kind::Array) || std::ssize(*list) > type->index->count())
    compile::refuse_table(type, reading.span);
  for (Int i = 0; i < std::ssize(*list); ++i)
    read(reading, (*list)[i], depth + 1, axis + 1, cell + i * column.axes[axis].stride);
}

Int Tables::scalar(const Data& data, const Type* type, const Span& span) {
  if (type->is(Kind::Optional)) type = type->element;
  if (const auto* object = std::get_if<Origin>(&data.value); object != nullptr && type->is(Kind::Origin))
    return origin(*object);
  if (const auto* truth = std::get_if<bool>(&data.value); truth != nullptr && type->is(Kind::Bool))
    return *truth ? 1 : 0;
  if (const auto* text = std::get_if<std::string>(&data.value)) {
    if (type->is(Kind::String)) return string(*text);
    const auto found = std::ranges::find(type->enumerators, *text);
    if (found != type->enumerators.end()) return found - type->enumerators.begin();
  }
  const auto* number = std::get_if<Int>(&data.value);
  if (number == nullptr || !compile::takes_number(type, *number)) compile::refuse_table(type, span);
  return *number;
}

}  // namespace kr::evaluate
