#include "language/evaluate/world.hpp"

#include <fmt/core.h>

#include "language/compile/compile.hpp"
#include "language/evaluate/lowering.hpp"
#include "language/evaluate/stepper.hpp"

namespace kr::evaluate {
namespace {

Symbol* find_named(const compile::Symbols& symbols, const std::string& name) {
  Symbol* found = nullptr;
  for (Symbol* symbol : symbols.all()) {
    const bool has_value = symbol->kind() <= Declared::Func || symbol->kind() == Declared::Watch;
    if (has_value && name.ends_with(symbol->name()) && symbol->full_name() == name &&
        (found == nullptr || symbol->in_library))
      found = symbol;
  }
  return found;
}

Symbol& symbol_named(const compile::Symbols& symbols, const std::string& name) {
  Symbol* symbol = find_named(symbols, name);
  if (symbol == nullptr) refuse("unknown-name", fmt::format("the model does not declare '{}'", name));
  return *symbol;
}

}  // namespace

struct World::Function::Code {
  Machine& machine;
  std::vector<const Type*> types;
  Nodes parameters;
  Layout result;

  void bind(std::span<const Int> arguments) const {
    if (arguments.size() != parameters.size())
      throw InternalError("a function was given the wrong number of arguments");
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!parameters[i]->range.covers({arguments[i], arguments[i]}))
        throw InternalError(fmt::format("{} is no value of {}", arguments[i], types[i]->name));
      parameters[i]->value = arguments[i];
    }
  }
};

std::vector<Int> World::Function::operator()(std::span<const Int> arguments) const {
  code_->bind(arguments);
  return code_->machine.cells(code_->result);
}

Int World::Function::scalar(std::span<const Int> arguments) const {
  if (!is_scalar(code_->result.type)) throw InternalError(code_->result.type->name + " is not a scalar");
  code_->bind(arguments);
  return code_->machine.value(code_->result.leaves[0].term);
}

const std::vector<const Type*>& World::Function::parameters() const { return code_->types; }
const Type& World::Function::result() const { return *code_->result.type; }

World::World(const syntax::Program& program, const Settings& settings, const Inputs& inputs, Budget& budget,
             std::map<std::string, int> sizes)
    : lowering_(std::make_unique<Lowering>(program, settings, inputs, budget)) {
  lowering_->sizes = std::move(sizes);
  compile::check_settings(program, settings, inputs);
}

World::~World() = default;

bool World::declares(const std::string& name) const { return find_named(lowering_->symbols, name) != nullptr; }

const Type& World::type(const std::string& name) {
  Symbol& symbol = symbol_named(lowering_->symbols, name);
  if (!symbol.is_type()) refuse("type", fmt::format("'{}' is not a type", name), symbol.span());
  lowering_->resolve(symbol);
  return *symbol.type;
}

World::Function World::function(const std::string& name) {
  Lowering& lowering = *lowering_;
  Symbol& symbol = symbol_named(lowering.symbols, name);
  const bool is_constant = symbol.kind() <= Declared::Input;
  std::vector<const Type*> types = is_constant ? std::vector<const Type*>{} : lowering.indices_of(symbol);
  Binding all = lowering.variables(types);
  const Lowering::Activation activation(lowering, symbol);
  std::optional<Value> result;
  if (symbol.kind() == Declared::Func) {
    const std::vector<const Type*> own = lowering.parameters_of(symbol);
    if (!std::ranges::all_of(own, is_scalar))
      refuse("type", fmt::format("'{}' must take only scalars", name), symbol.span());
    const Binding arguments = lowering.variables(own);
    result = lowering.apply(symbol, all, arguments);
    types.insert(types.end(), own.begin(), own.end());
    all.insert(all.end(), arguments.begin(), arguments.end());
  } else {
    result = lowering.of_symbol(symbol, all).value;
  }
  if (!result) refuse("type", fmt::format("'{}' gives no value", name), symbol.span());

  Function function;
  function.code_ = std::make_shared<const Function::Code>(
      Function::Code{lowering.machine, std::move(types), terms_of(all), lowering.values.layout(*result)});
  const bool reads_state =
      std::ranges::any_of(function.code_->result.leaves, [](const Leaf& leaf) { return leaf.term->reads_state; });
  // Any part of the state can bear on either of these.
  if (reads_state && (lowering.used_unused || lowering.has_init_blocks())) stepper();
  return function;
}

std::vector<core::Property> World::properties() {
  std::vector<core::Property> found;
  for (const Symbol* symbol : lowering_->symbols.all()) {
    if (symbol->is_property()) found.push_back(outline_of(*lowering_, *symbol));
  }
  return found;
}

std::vector<core::Parameter> World::parameters() {
  std::vector<core::Parameter> found;
  for (Symbol* symbol : lowering_->symbols.all()) {
    if (symbol->kind() != Declared::Param) continue;
    const Value value = lowering_->resolve(*symbol).constant;
    const std::vector<Int> cells = lowering_->machine.cells(lowering_->values.layout(value), "bad-constant");
    found.push_back({symbol->name(), format(*value.type, cells), symbol->declaration->comment, value.type, cells[0],
                     symbol->declaration->scope && !lowering_->is_set(*symbol)});
  }
  return found;
}

std::vector<std::string> World::assumptions() {
  std::vector<std::string> found;
  for (const Symbol* symbol : lowering_->symbols.all()) {
    if (symbol->kind() != Declared::Assume) continue;
    const Lowering::Activation activation(*lowering_, *symbol);
    const syntax::ExprPtr& when = symbol->declaration->step.guard;
    if (!when || lowering_->constant(*when, Kind::Bool) != 0)
      found.push_back(lowering_->machine.say(lowering_->sentence(symbol->declaration->sentence)));
  }
  return found;
}

const core::Model& World::names() {
  lowering_->name_members();
  return lowering_->names;
}

std::string World::format(const Type& type, std::span<const Int> cells) {
  return core::format_value(names(), type, cells);
}

Origin World::origin(Int cell) const { return lowering_->names.origins.at(cell); }

Stepper& World::stepper() {
  if (!stepper_) stepper_ = std::make_unique<Stepper>(*lowering_);
  return *stepper_;
}

}  // namespace kr::evaluate
