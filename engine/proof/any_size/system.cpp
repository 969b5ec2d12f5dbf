#include "proof/any_size/system.hpp"

#include <fmt/core.h>

#include "language/syntax/parser.hpp"

namespace kr::any_size {

System::System(const syntax::Program& program, const Settings& settings) : translator(logic, program, settings) {
  outside_.kind = Declared::Invariant;
  allocate();
  add_start();
  for_each_recipe([&](const Recipe& recipe) { steps.push_back(translate(recipe, state)); });
}

void System::for_each_recipe(const Visit& visit) {
  for (const Symbol* symbol : translator.symbols.all()) {
    const syntax::Declaration& declaration = *symbol->declaration;
    if (symbol->kind() == Declared::Action) visit({*symbol, declaration.step});
    if (symbol->kind() == Declared::Watch) visit_watch(*symbol, visit);
    if (symbol->kind() != Declared::Process) continue;
    visit_stage(*symbol, declaration.step, 0, visit);
    for (Int stage = 0; stage < std::ssize(declaration.stages); ++stage) {
      for (const syntax::Step& step : declaration.stages[stage]) visit_stage(*symbol, step, stage + 1, visit);
    }
  }
  for (Symbol* controller : restarting_) visit_restart(*controller, visit);
}

void System::allocate() {
  for (const Symbol* symbol : translator.symbols.all()) {
    const auto scope = translator.enter(*symbol);
    const syntax::Declaration& declaration = *symbol->declaration;
    const Type* element = nullptr;
    if (symbol->kind() == Declared::Process)
      element = machine_.types.range(Kind::Int, {0, std::ssize(declaration.stages)});
    if (symbol->kind() == Declared::Var && declaration.type) element = translator.type(*declaration.type);
    if (symbol->kind() == Declared::Var && !declaration.type) {
      per_instance(*symbol, [&] {
        Value value = translator.evaluate(*declaration.value);
        element = value.type;
        return value;
      });
    }
    if (element == nullptr) continue;
    translator.places.emplace(symbol,
                              translator.allocate(symbol->full_name(), translator.indices_of(*symbol), element));
  }
  for (const Symbol* watch : translator.elaborator.watches) allocate_watch(*watch);
  for (const Symbol* symbol : translator.symbols.all()) {
    if (symbol->kind() == Declared::Process) allocate_variables(*symbol);
  }
  allocate_standbys();
  for (const Cell& cell : translator.cells) {
    state.push_back(cell.term);
    typed = both(typed, for_all(logic.holes(cell.leaf.indices), logic.inhabits(cell.term, cell.leaf.type)));
  }
}

Step System::blank(std::string declared) {
  const Term no = logic.truth(false);
  return {std::move(declared), {}, {}, logic.truth(true), {no, logic.number(0), logic.number(kUnbounded)}, no, no,
          logic.truth(true),   {}};
}

Values System::choose_arguments(const Types& types, Step& step) {
  for (const Type* type : types) {
    const Term argument = logic.context.constant(fmt::format("argument{}", arguments_++).c_str(), logic.sort_of(type));
    step.arguments.push_back(argument);
    step.types.push_back(type);
    step.domain = both(step.domain, logic.inhabits(argument, type));
  }
  return arguments_of(step);
}

Values System::arguments_of(const Step& step) {
  Values values;
  for (size_t i = 0; i < step.arguments.size(); ++i) values.push_back({step.types[i], {step.arguments[i]}});
  return values;
}

Types System::dimensions(const Recipe& recipe) {
  Types all = translator.indices_of(recipe.owner);
  const auto signature = translator.enter(recipe.owner);
  std::ranges::copy(translator.types(recipe.step.parameters), std::back_inserter(all));
  return all;
}

Scoped<Translator::Frame> System::enter_instance(const Recipe& recipe, const Values& binding) {
  const Symbol* actor = recipe.owner.actor;
  const auto own = binding.begin() + (actor != nullptr ? std::ssize(actor->declaration->indices) : 0);
  const auto prepared = [&] {
    const auto scope = translator.enter(recipe.owner, {binding.begin(), own});
    translator.bind(recipe.owner.declaration->indices, {own, binding.end()});
    return translator.frame;
  };
  return {translator.frame, prepared()};
}

Timing System::enable(const Recipe& recipe, const Values& binding) {
  const syntax::Step& step = recipe.step;
  const auto arguments = binding.end() - std::ssize(step.parameters);
  Term& enabled = machine_.context.path;
  if (recipe.enter) enabled = recipe.enter({binding.begin(), arguments});
  translator.bind(step.parameters, {arguments, binding.end()});
  if (step.guard) enabled = both(enabled, translator.condition(*step.guard));
  const auto bound = [&](const syntax::ExprPtr& expr, Millis otherwise) {
    const Type* duration = machine_.types.basic(Kind::Duration);
    Value wait = expr ? translator.evaluate_as(*expr, duration) : machine_.constant(duration, otherwise);
    machine_.fail_if(logic.less(wait.scalar(), logic.number(0)));
    return wait;
  };
  const Value after = bound(step.after, 0);
  enabled = both(enabled, negation(machine_.is_unbounded(after)));
  const Value within = bound(step.within, kUnbounded);
  return {enabled, after.scalar(), recipe.has_deadline ? within.scalar() : logic.number(kUnbounded)};
}

Step System::translate(const Recipe& recipe, const Terms& from) {
  Step step = blank(recipe.owner.full_name() + recipe.suffix);
  machine_.begin(from);
  Machine::Context& context = machine_.context;
  const Values binding = choose_arguments(dimensions(recipe), step);
  const auto scope = enter_instance(recipe, binding);
  step.timing = enable(recipe, binding);
  step.guard_fails = context.fails;

  context = machine_.fresh_context();
  if (recipe.before_body) recipe.before_body();
  translator.run(recipe.step.body);
  if (recipe.after_body) recipe.after_body();
  context.path = logic.truth(true);
  if (recipe.owner.actor == nullptr) context.fails = either(context.fails, context.cut);
  for (const Symbol* watch : translator.elaborator.watches) {
    if (recipe.owner.actor != nullptr && histories_.contains(watch)) record_history(*watch);
  }
  step.fails = either(step.guard_fails, both(step.timing.guard, context.fails));
  step.fires = both(step.timing.guard, negation(either(step.fails, context.cut)));
  step.next = machine_.state->cells;
  return step;
}

Value System::per_instance(const Symbol& member, const std::function<Value()>& value) {
  return machine_.tabulate(translator.indices_of(member), [&](const Values& instance) {
    const auto scope = translator.enter(member, instance);
    return value();
  });
}

Value System::initial_value(const Symbol& variable) {
  const Type* type = own(translator.places.at(&variable)).type;
  const syntax::ExprPtr& value = variable.declaration->value;
  return value ? machine_.convert_or_fill(translator.evaluate(*value, type), type) : machine_.first_value(type);
}

void System::add_start() {
  Step start = blank("the start");
  for (const Cell& cell : translator.cells) start.next.push_back(machine_.first_value(cell.leaf.type).scalar());
  const auto fill = [&](const Symbol& symbol, const Place& place, const std::function<Value()>& value) {
    machine_.begin(start.next);
    machine_.write(place, per_instance(symbol, value), symbol.span());
    start.fails = either(start.fails, both(start.fires, machine_.context.fails));
    start.next = machine_.state->cells;
  };
  for (const Symbol* symbol : translator.symbols.all()) {
    if (symbol->kind() == Declared::Var)
      fill(*symbol, translator.places.at(symbol), [&] { return initial_value(*symbol); });
  }
  for (const Symbol* symbol : translator.symbols.all()) {
    if (symbol->kind() != Declared::Init) continue;
    const Step block = translate({*symbol, symbol->declaration->step}, start.next);
    start.arguments.insert(start.arguments.end(), block.arguments.begin(), block.arguments.end());
    start.types.insert(start.types.end(), block.types.begin(), block.types.end());
    start.domain = both(start.domain, block.domain);
    start.fails = either(start.fails, both(start.fires, block.fails));
    start.fires = both(start.fires, block.fires);
    start.next = block.next;
  }
  for (const Symbol* watch : translator.elaborator.watches) {
    const Place& cache = translator.places.at(watch);
    fill(*watch, cache, [&] { return source(*watch); });
    if (standbys_.contains(watch)) fill(*watch, standbys_.at(watch), [&] { return machine_.read(own(cache)); });
  }
  start.fires = both(start.fires, negation(start.fails));
  steps.push_back(std::move(start));
}

bool System::applies_by_size(const Symbol& invariant) {
  const syntax::ExprPtr& when = invariant.declaration->step.guard;
  if (!when) return false;
  machine_.begin(state);
  const auto scope = translator.enter(invariant);
  const Term applies = translator.condition(*when).simplify();
  return !applies.is_true() && !applies.is_false();
}

Term System::holds(const Symbol& invariant, const Terms& now) {
  const syntax::Declaration& declaration = *invariant.declaration;
  machine_.begin(now);
  machine_.old = state;
  translator.used_old = false;
  const auto scope = translator.enter(invariant);
  Term all = logic.truth(true);
  translator.quantify(declaration.step.parameters, [&](const Terms& bound, const Term& domain) {
    all = both(all, for_all(bound, either(negation(domain), translator.condition(*declaration.value))));
    if (declaration.clauses.trigger) translator.condition(*declaration.clauses.trigger);
  });
  return both(all, negation(machine_.context.fails));
}

Term System::holds(const std::string& condition, const Terms& now, const syntax::Binders& binders,
                   const Values& values) {
  syntax::ExprPtr& parsed = parsed_[condition];
  if (!parsed) parsed = syntax::Parser(std::make_shared<SourceFile>(SourceFile{"lemma", condition})).whole_expression();
  machine_.begin(now);
  const auto scope = translator.enter(outsider_);
  for (const Clock& clock : clocks) translator.frame.locals.push_back({clock.name, clock.place});
  translator.bind(binders, values);
  const Term truth = translator.condition(*parsed);
  return both(truth, negation(machine_.context.fails));
}

}  // namespace kr::any_size
