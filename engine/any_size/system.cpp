#include "any_size/system.hpp"

#include <fmt/core.h>

#include "syntax/parser.hpp"

namespace kr::any_size {

System::System(const syntax::Program& program, const Settings& settings) : translator(logic, program, settings) {
  outside_.kind = Declared::Invariant;
  allocate();
  add_start();
  for (const Symbol* symbol : translator.symbols.all()) {
    const syntax::Declaration& declaration = *symbol->declaration;
    if (symbol->kind() == Declared::Action) add({*symbol, declaration.step});
    if (symbol->kind() == Declared::Watch) add_watch(*symbol);
    if (symbol->kind() != Declared::Process) continue;
    add_stage(*symbol, declaration.step, 0);
    for (Int stage = 0; stage < std::ssize(declaration.stages); ++stage) {
      for (const syntax::Step& step : declaration.stages[stage]) add_stage(*symbol, step, stage + 1);
    }
  }
  for (Symbol* controller : restarting_) add_restart(*controller);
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
  return {std::move(declared), {}, {}, logic.truth(true), no, no, logic.truth(true), {}};
}

Values System::choose_arguments(const Types& types, Step& step) {
  Values values;
  for (const Type* type : types) {
    const Term argument = logic.context.constant(fmt::format("argument{}", arguments_++).c_str(), logic.sort_of(type));
    step.arguments.push_back(argument);
    step.types.push_back(type);
    step.domain = both(step.domain, logic.inhabits(argument, type));
    values.push_back({type, {argument}});
  }
  return values;
}

void System::in_instance(const Recipe& recipe, Step& step,
                         const std::function<void(const Values&, const Values&)>& visit) {
  const Symbol& owner = recipe.owner;
  const Values indices = choose_arguments(translator.indices_of(owner), step);
  const Values arguments = [&] {
    const auto signature = translator.enter(owner);
    return choose_arguments(translator.types(recipe.step.parameters), step);
  }();
  const auto own = indices.begin() + (owner.actor != nullptr ? std::ssize(owner.actor->declaration->indices) : 0);
  const auto scope = translator.enter(owner, {indices.begin(), own});
  if (own != indices.end()) translator.bind(owner.declaration->indices, {own, indices.end()});
  visit(indices, arguments);
}

Step System::translate(const Recipe& recipe, const Terms& from) {
  Step step = blank(recipe.owner.full_name() + recipe.suffix);
  machine_.begin(from);
  Machine::Context& context = machine_.context;
  in_instance(recipe, step, [&](const Values& indices, const Values& arguments) {
    if (recipe.enter) context.path = recipe.enter(indices);
    translator.bind(recipe.step.parameters, arguments);
    if (recipe.step.guard) context.path = both(context.path, translator.condition(*recipe.step.guard));
    for (const syntax::ExprPtr* bound : {&recipe.step.after, &recipe.step.within}) {
      if (!*bound) continue;
      const Value wait = translator.evaluate_as(**bound, machine_.types.basic(Kind::Duration));
      machine_.fail_if(logic.less(wait.scalar(), logic.number(0)));
      if (bound == &recipe.step.after) context.path = both(context.path, negation(machine_.is_unbounded(wait)));
    }
    const Term guard = context.path;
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
    step.fails = either(step.guard_fails, both(guard, context.fails));
    step.fires = both(guard, negation(either(step.fails, context.cut)));
  });
  step.next = machine_.state->cells;
  return step;
}

Value System::per_instance(const Symbol& member, const std::function<Value()>& value) {
  const Types indices = translator.indices_of(member);
  Values instance;
  const std::function<Value()> rest = [&] {
    if (instance.size() == indices.size()) {
      const auto scope = translator.enter(member, instance);
      return value();
    }
    return machine_.tabulate(indices[instance.size()], [&](const Value& index) {
      const Scoped longer(instance, instance);
      instance.push_back(index);
      return rest();
    });
  };
  return rest();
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
  translator.bind(binders, values);
  const Term truth = translator.condition(*parsed);
  return both(truth, negation(machine_.context.fails));
}

}  // namespace kr::any_size
