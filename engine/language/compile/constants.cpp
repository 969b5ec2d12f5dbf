// Constants, inputs and parameters, and the unknowns that stand for parameters in an open model.
#include <fmt/core.h>

#include "language/compile/elaborator.hpp"
#include "language/compile/idioms.hpp"
#include "language/compile/inputs.hpp"
#include "language/syntax/parser.hpp"

namespace kr::compile {

void Elaborator::refuse_errors() {
  for (const core::Remark& error : machine.context.errors) {
    if (error.when != kTrue) continue;
    refuse("bad-constant",
           format_sentence(machine.model, error.sentence, [&](Expr cell) { return pool_.range(cell).lo; }), error.span);
  }
}

Value Elaborator::term(const syntax::Expr& expr, const Type* type) {
  const Scoped context(machine.context, {});
  Value value = evaluate(expr, type);
  if (type != nullptr) value = machine.convert_or_fill(value, type, expr.span);
  const bool folded = std::ranges::all_of(value.cells, [&](Expr cell) { return pool_.is_constant(cell); });
  if (!folded && !pool_.reads(value.cells).empty()) {
    refuse("type", "this must be a constant, but it depends on the state", expr.span);
  }
  refuse_errors();
  for (core::Remark& error : machine.context.errors) {
    if (pool_.reads({&error.when, 1}).empty()) machine.model.errors.push_back(std::move(error));
  }
  return value;
}

Value Elaborator::constant(const syntax::Expr& expr, const Type* type) {
  Value value = term(expr, type);
  machine.require_known(value.cells, expr.span);
  return value;
}

// Without a declared range, a whole number is one of Kubernetes' int32, and not negative unless it usually is.
Value Elaborator::unknown(const Symbol& parameter, int index, const Value& usual) {
  const Type* type = usual.type;
  if (!type->is(Kind::Int) && !type->is(Kind::Duration)) {
    refuse(
        "unsolvable",
        fmt::format("cannot solve for '{}': it is a {}, and not a number or a duration", parameter.name(), type->name),
        parameter.span(), fmt::format("check each of its values with --set {}=VALUE", parameter.name()));
  }
  Range range = type->is(Kind::Duration) ? Range{0, kLongestDuration} : Range{0, INT32_MAX};
  if (type->is(Kind::Int) && pool_.range(usual.scalar()).lo < 0) range.lo = INT32_MIN;
  if (type->is(Kind::Int)) range = range.hull(pool_.range(usual.scalar()));
  if (type->finite_scalar) range = type->range;
  machine.model.unknowns[index] = {parameter.name(), type, range};
  const Expr value = pool_.slot(index, range, Op::Unknown);
  if (type->top != kFalse) machine.exclude(pool_.less(type->top, value), parameter.span(), "this is outside its range");
  return {type, {value}};
}

Value Elaborator::setting(const Symbol& parameter, const Setting& setting, const Type* type) {
  if (type->is(Kind::String)) return machine.string(setting.text);
  try {
    const auto source = std::make_shared<SourceFile>(SourceFile{"--set", setting.text});
    // What was checked is remembered by address, and this syntax does not last.
    const Scoped checked(checked_, {});
    Value value = term(*syntax::Parser(source).whole_expression(), type);
    if (type->is(Kind::Duration))
      machine.exclude(pool_.less(value.scalar(), pool_.constant(0)), {}, "a duration cannot be negative");
    return value;
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostic();
    refuse("bad-setting", fmt::format("cannot set {} to '{}': {}", parameter.name(), setting.text, cause.message),
           setting.span, cause.hint.empty() ? fmt::format("its type is {}", type->name) : cause.hint);
  }
}

void Elaborator::resolve_constant(Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  const Type* declared = declaration.type ? type(*declaration.type) : nullptr;
  Value value;
  if (symbol.kind() == Declared::Input) {
    const auto given = inputs_.find(symbol.name());
    if (given == inputs_.end()) refuse_missing_input(symbol);
    value = read_input(machine, given->second, declared, symbol.span());
    machine.twins.add_table(value);
  } else {
    value = term(*declaration.value, declared);
  }
  if (symbol.kind() == Declared::Param) {
    const auto given = settings_.find(symbol.name());
    if (given != settings_.end()) value = setting(symbol, given->second, value.type);
    const Int number = pool_.range(value.scalar()).lo;
    const std::string text = format_sentence(machine.model, {{"", value.type, value.cells}},
                                             [&](Expr cell) { return pool_.range(cell).lo; });
    parameters_read.insert(static_cast<int>(machine.model.parameters.size()));
    machine.model.parameters.push_back(
        {symbol.name(), text, declaration.comment, value.type, number, declaration.scope && given == settings_.end()});
    if (const auto open = std::ranges::find(variation_.unknowns, symbol.name()); open != variation_.unknowns.end())
      value = unknown(symbol, static_cast<int>(open - variation_.unknowns.begin()), value);
  }
  symbol.parameters = parameters_read;
  symbol.place = machine.hold(value, "a constant");
  symbol.place.storage->constant = true;
}

}  // namespace kr::compile
