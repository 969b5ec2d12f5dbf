// Watches, with their histories and standbys, and restarts.
#include "language/compile/idioms.hpp"
#include "language/evaluate/families.hpp"

namespace kr::evaluate {

void Families::allocate_extras() {
  const bool restarts = !may_restart()->is(0);
  for (Symbol* watch : lowering_.watches) {
    const Lowering::Activation activation(lowering_, *watch);
    const auto allocate = [&](const char* suffix, const Type* type) {
      return values_.allocate(watch->full_name() + suffix, lowering_.indices_of(*watch), type, Column::Role::State,
                              true);
    };
    Extras& extras = extras_[watch];
    if (restarts && compile::is_lost(watch) && compile::has_something_to_lose(watch->actor))
      extras.standby = allocate(".standby", watch->type);
    const syntax::ExprPtr& history = watch->declaration->history;
    if (const Int length = history ? lowering_.constant(*history, Kind::Int) : 0; length != 0)
      record_history(*watch, extras.history.emplace(
                                 allocate(".history", lowering_.types.queue(length, watch->type, history->span))));
  }
}

void Families::fill_caches() {
  for (Symbol* watch : lowering_.watches) {
    const Lowering::Activation activation(lowering_, *watch);
    if (!init_blocks.empty()) lowering_.initialise(lowering_.resolve(*watch).storage, *watch);
    if (const std::optional<Storage>& standby = extras_[watch].standby) lowering_.initialise(*standby, *watch);
  }
}

Value Families::cache(Symbol& watch, const Binding& instance) {
  return lowering_.read(lowering_.resolve(watch).storage, instance);
}

Node Families::is_behind(const Value& held, Symbol& watch, const Binding& instance) {
  return terms_.negate(values_.equal(held, lowering_.declared_value(watch, instance)));
}

void Families::run_block(Symbol& watch, const Binding& instance) {
  const Lowering::Activation activation(lowering_, watch, instance, lowering_.mode);
  lowering_.emit_scope([&] { lowering_.run(watch.declaration->step.body); });
}

void Families::record_history(Symbol& watch, const Storage& history) {
  const Binding instance = lowering_.variables(lowering_.indices_of(watch));
  const Value before = [&] {
    const Scoped earlier(lowering_.mode.earlier, true);
    return lowering_.declared_value(watch, instance);
  }();
  const Value queue = lowering_.read(history, instance);
  const Value latest = values_.choose(terms_.equal(queue.term, terms_.constant(0)), cache(watch, instance),
                                      queue.part(terms_.arithmetic(Op::Sub, queue.term, terms_.constant(1))));
  const Node superseded =
      terms_.all({is_behind(before, watch, instance), terms_.negate(values_.equal(latest, before))});
  Block block = lowering_.collect([&] {
    lowering_.emit_if(superseded, [&] {
      lowering_.emit_if(terms_.equal(queue.term, terms_.constant(queue.type->index->range.hi)), [&] {
        lowering_.emit({.kind = Statement::Kind::Limit, .sentence = {{compile::full_history(watch)}}});
      });
      lowering_.assign(queue, values_.pushed(queue, before, watch.span()), watch.span());
    });
  });
  for (size_t i = instance.size(); i-- > 0;)
    block = {{.kind = Statement::Kind::For,
              .variable = instance[i].term,
              .type = instance[i].type,
              .body = std::move(block)}};
  std::ranges::move(block, std::back_inserter(after_every_step));
}

void Families::add_watch(Symbol& watch) {
  const Extras& extras = extras_[&watch];
  const auto pending = [this, &extras](const Binding& instance) {
    return extras.history ? terms_.less(terms_.constant(0), lowering_.read(*extras.history, instance).term)
                          : terms_.truth(false);
  };
  const syntax::Step* step = &watch.declaration->step;
  const size_t sync = code.size();
  Statement refresh;
  add({&watch, step, Family::Role::Sync, "", core::Fairness::Strong,
       [&](const Binding& instance) {
         refresh = values_.assignment(cache(watch, instance), lowering_.declared_value(watch, instance));
         return terms_.any({pending(instance), is_behind(cache(watch, instance), watch, instance)});
       },
       [this, &watch, &extras, sync](const Binding& instance) {
         lowering_.emit(code[sync].refresh);
         if (extras.history) clear(*extras.history, watch, instance);
         run_block(watch, instance);
       }});
  code[sync].refresh = std::move(refresh);
  if (extras.standby) {
    const auto standby = [this, &storage = *extras.standby](const Binding& instance) {
      return lowering_.read(storage, instance);
    };
    add({&watch, step, Family::Role::Standby, ".standby", core::Fairness::Strong,
         [&](const Binding& instance) { return is_behind(standby(instance), watch, instance); },
         [this, &watch, standby](const Binding& instance) {
           lowering_.assign(standby(instance), lowering_.declared_value(watch, instance), watch.span());
           say(compile::standby_catches_up(watch));
         }});
  }
  if (!extras.history) return;
  add({&watch, step, Family::Role::Older, ".older", core::Fairness::None, pending,
       [this, &watch, &history = *extras.history](const Binding& instance) {
         const Value queue = lowering_.read(history, instance);
         lowering_.assign(cache(watch, instance), values_.field(queue, 0), watch.span());
         lowering_.assign(queue, values_.popped(queue, watch.span()), watch.span());
         run_block(watch, instance);
       }});
}

Node Families::may_restart() {
  const Symbol* restarts = lowering_.symbols.restarts();
  if (restarts == nullptr) return terms_.truth(false);
  const Lowering::Activation activation(lowering_, *restarts);
  return lowering_.condition(*restarts->declaration->step.guard);
}

void Families::add_restart(Symbol& controller) {
  const Symbol& restarts = *lowering_.symbols.restarts();
  restart_action_.kind = Declared::Action;
  restart_action_.name = restart_action_.step.name = {compile::kRestartStep, restarts.span()};
  add({&restart_symbols_.emplace_back(Symbol{&restart_action_, restarts.in_library, &controller}),
       &restart_action_.step, Family::Role::Restart, "", core::Fairness::None,
       [this](const Binding&) { return may_restart(); },
       [this, &controller](const Binding& instance) { restart(controller, instance); }});
}

void Families::restart(Symbol& controller, const Binding& instance) {
  const auto is_relisted = [&](const Symbol* watch) { return watch->actor == &controller && compile::is_lost(watch); };
  std::vector<Symbol*> relisted;
  std::ranges::copy_if(lowering_.watches, std::back_inserter(relisted), is_relisted);
  const auto standby = [&](const Symbol* watch) { return lowering_.read(extras_[watch].standby.value(), instance); };
  Nodes behind;
  for (Symbol* watch : relisted) {
    const Value listed = standby(watch);
    const Scoped earlier(lowering_.mode.earlier, true);
    behind.push_back(is_behind(listed, *watch, instance));
  }

  say(compile::kRestarts);
  {
    const Symbol& restarts = *lowering_.symbols.restarts();
    const Lowering::Activation activation(lowering_, restarts, {}, lowering_.mode);
    lowering_.emit_scope([&] { lowering_.run(restarts.declaration->step.body); });
  }
  for (Symbol* member : controller.in_order) {
    const Storage& storage = lowering_.resolve(*member).storage;
    if (member->kind() == Declared::Var && compile::is_lost(member))
      lowering_.assign(lowering_.read(storage, instance), lowering_.declared_value(*member, instance), member->span());
    if (member->kind() != Declared::Process) continue;
    clear(storage, *member, instance);
    for (const Lowering::ProcessVariable& variable : lowering_.variables_of(*member))
      clear(variable.storage, *member, instance);
  }
  for (Symbol* watch : relisted) {
    lowering_.assign(cache(*watch, instance), standby(watch), watch->span());
    if (const std::optional<Storage>& history = extras_[watch].history) clear(*history, *watch, instance);
  }
  lowering_.emit_if(terms_.any(behind), [&] { say(compile::kListsFromBehind); });
  for (Symbol* watch : relisted) run_block(*watch, instance);
}

}  // namespace kr::evaluate
