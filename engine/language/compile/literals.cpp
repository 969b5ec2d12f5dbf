// Arrays, sets and structs that are written out.
#include <fmt/core.h>

#include "base/text.hpp"
#include "language/compile/collections.hpp"
#include "language/compile/elaborator.hpp"

namespace kr::compile {

Value Elaborator::array_of(const std::vector<Value>& elements, const Type* index, const Span& span) {
  const Type* shared = elements[0].type;
  for (const Value& element : elements) {
    const Type* both = machine.types.common(shared, element.type, span);
    if (both == nullptr) refuse_mismatch(shared, element.type, span);
    shared = both;
  }
  Value array{machine.types.array(index, shared, span), {}};
  for (const Value& element : elements) {
    const Cells cells = machine.convert(element, shared, span).cells;
    array.cells.insert(array.cells.end(), cells.begin(), cells.end());
  }
  return array;
}

Value Elaborator::comprehension(const syntax::Expr& expr, const Type* hint) {
  const Type* wanted = array_within(hint);
  std::vector<Value> elements;
  for_each(expr.binders, [&](const Binding&) {
    elements.push_back(evaluate(*expr.operands[0], wanted != nullptr ? wanted->element : nullptr));
  });
  return array_of(elements, types(expr.binders)[0], expr.span);
}

Value Elaborator::array_literal(const syntax::Expr& expr, const Type* hint) {
  const Type* wanted = array_within(hint);
  const Int count = std::ssize(expr.operands);
  if (count == 0) refuse("type", "an array needs at least one element", expr.span);
  if (wanted != nullptr && count != wanted->index->count()) {
    refuse("type", fmt::format("{} has {}, not {}", wanted->name, counted(wanted->index->count(), "element"), count),
           expr.span);
  }
  std::vector<Value> elements;
  for (const syntax::ExprPtr& element : expr.operands) {
    elements.push_back(evaluate(*element, wanted != nullptr ? wanted->element : nullptr));
  }
  Value array =
      array_of(elements, wanted != nullptr ? wanted->index : machine.types.range(Kind::Int, {0, count - 1}), expr.span);
  if (array.type->index->symmetric >= 0 && !machine.context.only_shown) machine.twins.add_table(array);
  return array;
}

Value Elaborator::set_literal(const syntax::Expr& expr, const Type* hint) {
  const Type* wanted = array_within(hint);
  if (wanted == nullptr || !is_set(wanted))
    refuse("type", "a set is not expected here, or its type is not known", expr.span);
  const Place set = machine.hold(machine.placeholder(wanted), nullptr);
  for (const syntax::ExprPtr& listed : expr.operands) {
    machine.write(machine.element(set, evaluate(*listed, wanted->index), listed->span), machine.boolean(kTrue),
                  listed->span);
  }
  return machine.read(set);
}

Value Elaborator::struct_literal(const syntax::Expr& expr) {
  const Type* type = meaning(*expr.operands[0]).type;
  if (type == nullptr || !type->is(Kind::Struct)) {
    refuse("type", fmt::format("'{}' is not a struct", expr.operands[0]->text), expr.span);
  }
  std::vector<std::string> names;
  for (const Type::Field& field : type->fields) names.push_back(field.name);
  std::map<std::string, size_t> given;
  for (size_t i = 0; i < expr.names.size(); ++i) {
    const syntax::Name& name = expr.names[i];
    if (std::ranges::find(names, name.text) == names.end()) {
      refuse("unknown-name", fmt::format("{} has no '{}'", type->name, name.text), name.span,
             suggest_or_list(name.text, names, "fields"));
    }
    if (!given.emplace(name.text, i).second) refuse_duplicate(name, expr.names[given[name.text]].span);
  }
  Value record{type, {}};
  for (const Type::Field& field : type->fields) {
    const Value value = given.contains(field.name) ? evaluate_as(*expr.operands[given[field.name] + 1], field.type)
                                                   : machine.first_value(field.type, expr.span);
    record.cells.insert(record.cells.end(), value.cells.begin(), value.cells.end());
  }
  return record;
}

}  // namespace kr::compile
