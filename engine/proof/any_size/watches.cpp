// Watches with their histories and standbys, and the restarts that refill them.
#include "language/compile/idioms.hpp"
#include "proof/any_size/system.hpp"

namespace kr::any_size {

// Without a declared type, a cache of numbers is not bounded: the compiler's bounds may come from the sizes.
void System::allocate_watch(const Symbol& watch) {
  const syntax::Declaration& declaration = *watch.declaration;
  const auto scope = translator.enter(watch);
  const Types indices = translator.indices_of(watch);
  const Type* type = declaration.type ? translator.type(*declaration.type) : nullptr;
  if (type == nullptr) {
    type = per_instance(watch, [&] { return translator.evaluate(*declaration.value); }).type;
    for (size_t i = 0; i < indices.size(); ++i) type = type->element;
  }
  cached_[&watch] = type;
  translator.places.emplace(&watch, translator.allocate(watch.full_name(), indices, type));
  const Int length = declaration.history ? translator.fixed_number(*declaration.history) : 0;
  if (length == 0) return;
  if (!std::ranges::all_of(machine_.leaves(type), [](const Leaf& leaf) { return leaf.type->finite_scalar; }))
    refuse_construct("a history of numbers with no declared range", watch.span(), "give the watch a type");
  const Type* queue = machine_.types.queue(length, type, watch.span());
  histories_.emplace(&watch, translator.allocate(watch.full_name() + ".history", indices, queue));
}

void System::allocate_standbys() {
  if (translator.symbols.restarts() == nullptr || may_restart().is_false()) return;
  std::ranges::copy_if(translator.symbols.all(), std::back_inserter(restarting_), compile::has_something_to_lose);
  for (const Symbol* watch : translator.elaborator.watches) {
    if (!compile::is_lost(watch) || !compile::has_something_to_lose(watch->actor)) continue;
    standbys_.emplace(
        watch, translator.allocate(watch->full_name() + ".standby", translator.indices_of(*watch), cached_[watch]));
  }
}

Value System::source(const Symbol& watch) {
  return translator.evaluate_as(*watch.declaration->value, cached_.at(&watch));
}

void System::visit_watch(const Symbol& watch, const Visit& visit) {
  const syntax::Step& step = watch.declaration->step;
  const Span& span = watch.span();
  const Place& caches = translator.places.at(&watch);
  const bool remembers = histories_.contains(&watch);
  Value fresh;
  const auto differs = [&](const Place& all) {
    fresh = source(watch);
    return negation(machine_.equal(machine_.read(own(all)), fresh));
  };
  const auto history = [&] { return own(histories_.at(&watch)); };
  const auto pending = [&](const Values&) {
    return remembers ? machine_.holds_nth(machine_.read(history()), 0) : logic.truth(false);
  };
  visit({watch, step, "", [&](const Values& indices) { return either(pending(indices), differs(caches)); },
         [&] {
           machine_.write(own(caches), fresh, span);
           if (remembers) machine_.write(history(), machine_.first_value(history().type), span);
         }});
  if (standbys_.contains(&watch)) {
    visit({watch, step, ".standby", [&](const Values&) { return differs(standbys_.at(&watch)); },
           [&] {
             machine_.write(own(standbys_.at(&watch)), fresh, span);
             machine_.context.path = logic.truth(false);  // The block is the controller's, and does not run.
           }});
  }
  if (!remembers) return;
  const auto deliver = [&] {
    machine_.write(own(caches), machine_.front(history()), span);
    machine_.pop(history(), span);
  };
  visit({.owner = watch,
         .step = step,
         .suffix = ".older",
         .enter = pending,
         .before_body = deliver,
         .has_deadline = false});
}

void System::record_history(const Symbol& watch) {
  const Span& span = watch.span();
  machine_.loop(translator.indices_of(watch), span, [&](const Values& instance) {
    const auto scope = translator.enter(watch, instance);
    const Value before = [&] {
      const Scoped earlier(machine_.state->cells, machine_.start);
      const Scoped reported_already(machine_.context.fails, machine_.context.fails);
      return source(watch);
    }();
    const Place history = own(histories_.at(&watch));
    const Term unchanged = machine_.equal(source(watch), before);
    if (unchanged.is_true()) return;
    const Value queue = machine_.read(history);
    const Int capacity = queue.type->index->range.hi;
    Value latest = machine_.read(own(translator.places.at(&watch)));
    for (Int i = 0; i < capacity; ++i)
      latest = Machine::select(machine_.holds_nth(queue, i), machine_.nth(queue, i), latest);
    const auto superseded = machine_.assuming(negation(either(unchanged, machine_.equal(latest, before))));
    {
      const auto full = machine_.assuming(machine_.holds_nth(queue, capacity - 1));
      machine_.limit(span);
    }
    machine_.push(history, before, span);
  });
}

Term System::may_restart() {
  const Symbol& restarts = *translator.symbols.restarts();
  const auto scope = translator.enter(restarts);
  return translator.condition(*restarts.declaration->step.guard);
}

void System::visit_restart(Symbol& controller, const Visit& visit) {
  syntax::Declaration action;
  action.kind = Declared::Action;
  action.name.text = compile::kRestartStep;
  const Symbol owner{&action, translator.symbols.restarts()->in_library, &controller};
  visit({owner, action.step, "", [&](const Values&) { return may_restart(); }, [&] { restart(controller); }});
}

void System::restart(const Symbol& controller) {
  const Values instance = translator.frame.instance;
  const Span& span = translator.symbols.restarts()->span();
  const auto run_block = [&](const Symbol& owner, const Values& indices) {
    const Scoped path(machine_.context.path, logic.truth(true));
    const auto scope = translator.enter(owner, indices);
    translator.run(owner.declaration->step.body);
  };
  const auto clear = [&](const Place& all) { machine_.write(own(all), machine_.first_value(own(all).type), span); };
  run_block(*translator.symbols.restarts(), {});
  for (const Symbol* member : controller.in_order) {
    const auto scope = translator.enter(*member, instance);
    if (member->kind() == Declared::Var && compile::is_lost(member))
      machine_.write(own(translator.places.at(member)), initial_value(*member), span);
    if (member->kind() != Declared::Process) continue;
    clear(translator.places.at(member));
    for (const Translator::Variable& variable : translator.variables.at(member)) clear(variable.all);
  }
  std::vector<const Symbol*> relisted;
  std::ranges::copy_if(translator.elaborator.watches, std::back_inserter(relisted),
                       [&](const Symbol* watch) { return watch->actor == &controller && standbys_.contains(watch); });
  for (const Symbol* watch : relisted) {
    machine_.write(own(translator.places.at(watch)), machine_.read(own(standbys_.at(watch))), span);
    if (histories_.contains(watch)) clear(histories_.at(watch));
  }
  for (const Symbol* watch : relisted) run_block(*watch, instance);
}

}  // namespace kr::any_size
