#include "language/compile/restarts.hpp"

#include "language/compile/idioms.hpp"

namespace kr::compile {

Restarts::Restarts(Elaborator& elaborator, ActionBuilder& builder, const Symbols& symbols,
                   std::map<const Symbol*, Process>& processes, std::deque<Watch>& watches)
    : elaborator_(elaborator),
      machine_(elaborator.machine),
      builder_(builder),
      symbol_(*symbols.restarts()),
      processes_(processes),
      watches_(watches) {
  const Elaborator::Activation activation(elaborator, symbol_);
  if (condition() == kFalse) return;
  std::ranges::copy_if(symbols.all(), std::back_inserter(controllers_), has_something_to_lose);
  for (Watch& watch : watches) {
    if (is_lost(&watch.symbol()) && has_something_to_lose(watch.symbol().actor)) watch.add_standby(symbol_.in_library);
  }
}

// Like the body, it stands at the top of its file: a controller's members and indices must not hide the names in it.
Expr Restarts::condition() {
  const Scoped frame(elaborator_.frame, {.owner = &symbol_});
  return elaborator_.condition(*symbol_.declaration->step.guard);
}

void Restarts::build() {
  for (Symbol* controller : controllers_) build_for(*controller);
  if (!controllers_.empty()) return;
  // The body is checked whatever the parameters are.
  const Elaborator::Activation activation(elaborator_, symbol_);
  machine_.context.may_write = true;
  machine_.context.caller_path = kFalse;
  elaborator_.run(symbol_.declaration->step.body);
}

void Restarts::build_for(Symbol& controller) {
  syntax::Declaration action;
  action.kind = Declared::Action;
  action.name = action.step.name = {kRestartStep, symbol_.span()};
  const Symbol owner{&action, symbol_.in_library, &controller};
  builder_.build({.owner = owner,
                  .step = action.step,
                  .fairness = core::Fairness::None,
                  .enter = [&](const Binding&) { return condition(); },
                  .before_body = [&] { restart(controller); }});
}

void Restarts::restart(const Symbol& controller) {
  std::vector<core::Remark>& says = machine_.context.says;
  says.push_back({kTrue, {{kRestarts}}, symbol_.span()});
  {
    const Scoped frame(elaborator_.frame, {.owner = &symbol_});
    const Scoped path(machine_.context.path, kTrue);
    elaborator_.run(symbol_.declaration->step.body);
  }
  for (const Symbol* member : controller.in_order) {
    if (member->kind() == Declared::Process) processes_.at(member).end_all();
    if (member->kind() == Declared::Var && is_lost(member)) reset(*member);
  }
  // As with informers, every cache is filled before any handler looks at another.
  const auto is_relisted = [&](const Watch& watch) {
    return watch.symbol().actor == &controller && is_lost(&watch.symbol());
  };
  Expr behind = kFalse;
  for (Watch& watch : watches_) {
    if (is_relisted(watch)) behind = machine_.pool.either(behind, watch.relist());
  }
  if (behind != kFalse) says.push_back({behind, {{kListsFromBehind}}, symbol_.span()});
  for (Watch& watch : watches_) {
    if (is_relisted(watch)) watch.run_block();
  }
}

void Restarts::reset(const Symbol& variable) {
  const Place place = elaborator_.at(variable.place, elaborator_.frame.instance, variable.span());
  machine_.write(place, machine_.start_of(place), variable.span());
}

}  // namespace kr::compile
