#include "language/compile/inputs.hpp"

#include <fmt/core.h>

namespace kr::compile {
namespace {

class InputReader {
 public:
  InputReader(Machine& machine, const Span& span) : machine_(machine), span_(span) {}

  Value read(const Data& data, const Type* type) {
    if (std::holds_alternative<std::monostate>(data.value)) return machine_.first_value(type, span_);
    if (type->is(Kind::Optional)) return machine_.convert(read(data, type->element), type, span_);
    return std::visit([&](const auto& value) { return read_as(value, type); }, data.value);
  }

 private:
  void require(bool fits, const Type* type) const {
    if (!fits) refuse_table(type, span_);
  }

  Value read_as(std::monostate /*nothing*/, const Type* type) { return machine_.first_value(type, span_); }

  Value read_as(bool truth, const Type* type) {
    require(type->is(Kind::Bool), type);
    return machine_.boolean(truth ? kTrue : kFalse);
  }

  Value read_as(Int number, const Type* type) {
    require(takes_number(type, number), type);
    return machine_.constant(type, number);
  }

  Value read_as(const std::string& text, const Type* type) {
    if (type->is(Kind::String)) return machine_.string(text);
    const auto found = std::ranges::find(type->enumerators, text);
    require(found != type->enumerators.end(), type);
    return machine_.constant(type, found - type->enumerators.begin());
  }

  Value read_as(const Origin& origin, const Type* type) {
    require(type->is(Kind::Origin), type);
    std::vector<Origin>& origins = machine_.model.origins;
    const Int number = std::ranges::find(origins, origin) - origins.begin();
    if (number == std::ssize(origins)) origins.push_back(origin);
    return machine_.constant(type, number);
  }

  Value read_as(const Data::List& list, const Type* type) {
    require(type->is(Kind::Array) && std::ssize(list) <= type->index->count(), type);
    Value value{type, {}};
    for (Int i = 0; i < type->index->count(); ++i)
      append(value, i < std::ssize(list) ? &list[i] : nullptr, type->element);
    return value;
  }

  Value read_as(const Data::Set& set, const Type* type) {
    Data::List list;
    list.reserve(set.size());
    for (const bool truth : set) list.push_back({truth});
    return read_as(list, type);
  }

  // A field that the library does not declare is skipped, so that an older copy of the library goes on working.
  Value read_as(const Data::Record& record, const Type* type) {
    require(type->is(Kind::Struct), type);
    Value value{type, {}};
    for (const Type::Field& field : type->fields) {
      const auto given = std::ranges::find(record, field.name, &Data::Field::name);
      append(value, given == record.end() ? nullptr : &given->data, field.type);
    }
    return value;
  }

  void append(Value& value, const Data* data, const Type* type) {
    const Cells cells = (data == nullptr ? machine_.first_value(type, span_) : read(*data, type)).cells;
    value.cells.insert(value.cells.end(), cells.begin(), cells.end());
  }

  Machine& machine_;
  const Span& span_;
};

}  // namespace

bool takes_number(const Type* type, Int number) {
  const Range allowed = type->finite_scalar ? type->range : Range{-core::kLargestInt, core::kLargestInt};
  return (type->is(Kind::Int) || type->is(Kind::Duration) || type->is(Kind::Release) || type->is(Kind::Symmetric)) &&
         allowed.covers({number, number});
}

void refuse_table(const Type* type, const Span& span) {
  refuse("bad-input-table", fmt::format("what the loader supplies does not fit {}", type->name), span,
         "is the library from another release of kuberace?");
}

Value read_input(Machine& machine, const Data& data, const Type* type, const Span& span) {
  return InputReader(machine, span).read(data, type);
}

}  // namespace kr::compile
