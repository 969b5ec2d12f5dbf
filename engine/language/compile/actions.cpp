#include "language/compile/actions.hpp"

#include <fmt/core.h>

#include "language/compile/idioms.hpp"

namespace kr::compile {

core::Fairness fairness_of(const Symbol& owner, const syntax::Step& step) {
  if (owner.actor->kind() == Declared::Controller) return step.strong ? core::Fairness::Strong : core::Fairness::Weak;
  if (step.strong) refuse("type", "an environment's action may never happen, so it cannot be strong", step.name.span);
  return core::Fairness::None;
}

void ActionBuilder::for_each_instance(const Recipe& recipe,
                                      const std::function<void(const Binding&, const Binding&)>& visit) {
  const Symbol& owner = recipe.owner;
  std::vector<const Type*> dimensions = elaborator_.actor_indices(owner);
  const auto of_actor = std::ssize(dimensions);
  dimensions.insert(dimensions.end(), owner.indices.begin(), owner.indices.end());
  const auto of_owner = std::ssize(dimensions);
  const Elaborator::Activation signature(elaborator_, owner);
  std::ranges::copy(elaborator_.types(recipe.step.parameters), std::back_inserter(dimensions));

  Int instances = 1;
  for (const Type* type : dimensions) {
    require_enumerable(type, recipe.step.name.span);
    instances *= type->count();
    if (std::ssize(machine_.model.actions) + instances > kMostElements) {
      refuse("too-large", fmt::format("with this, the actions have more instances than the limit of {}", kMostElements),
             recipe.step.name.span);
    }
  }
  elaborator_.for_each(dimensions, recipe.step.name.span, [&](const Binding& all) {
    const Elaborator::Activation activation(elaborator_, owner, {all.begin(), all.begin() + of_actor});
    if (of_owner > of_actor)
      elaborator_.bind(owner.declaration->indices, {all.begin() + of_actor, all.begin() + of_owner});
    visit({all.begin(), all.begin() + of_owner}, {all.begin() + of_owner, all.end()});
  });
}

core::Action ActionBuilder::label(const Recipe& recipe, const Binding& indices, const Binding& arguments) const {
  core::Action action{.name = recipe.step.name.text, .span = recipe.step.name.span, .fairness = recipe.fairness};
  Binding all = indices;
  all.insert(all.end(), arguments.begin(), arguments.end());
  std::vector<std::string> words(all.size());
  int stride = 1;
  for (size_t i = all.size(); i-- > 0; stride *= static_cast<int>(all[i].type->count())) {
    const Int value = machine_.pool.range(all[i].scalar()).lo;
    words[i] = machine_.types.spell(all[i].type, value);
    action.binding.insert(action.binding.begin(), value);
    const int symmetric = all[i].type->symmetric;
    if (symmetric >= 0 && value >= 0) action.coordinates.push_back({symmetric, static_cast<int>(value), stride});
  }
  const Symbol* actor = recipe.owner.actor;
  identify(action, {actor != nullptr ? actor->name() : "", recipe.owner.name(), recipe.suffix}, words,
           elaborator_.frame.instance.size(), indices.size());
  action.declared = recipe.owner.full_name() + recipe.suffix;
  action.in_library = recipe.owner.in_library;
  return action;
}

void ActionBuilder::enable(const Recipe& recipe, core::Action& action) {
  core::Pool& pool = machine_.pool;
  const syntax::Step& step = recipe.step;
  Expr& enabled = machine_.context.path;
  if (step.guard) enabled = pool.both(enabled, elaborator_.condition(*step.guard));

  const Scoped timing(elaborator_.parameters_read, {});
  const auto bound = [&](const syntax::ExprPtr& expr, Millis otherwise) {
    if (!expr) return pool.constant(otherwise);
    const Expr duration = elaborator_.evaluate_as(*expr, machine_.types.basic(Kind::Duration)).scalar();
    machine_.fail_if(pool.less(duration, pool.constant(0)), expr->span, {{"a wait cannot be negative"}});
    return duration;
  };
  const core::SplitDuration after = core::split_duration(pool, bound(step.after, 0));
  enabled = pool.both(enabled, pool.negate(after.unbounded));
  action.after = after.finite;
  action.within = bound(step.within, kUnbounded);
  action.timing_parameters.assign(elaborator_.parameters_read.begin(), elaborator_.parameters_read.end());
  action.guard = enabled;
}

// The guard is left out of the path: updates are used only where it holds.
void ActionBuilder::perform(const Recipe& recipe, core::Action& action) {
  core::Pool& pool = machine_.pool;
  Machine::Context& context = machine_.context;
  context.may_write = true;
  context.path = kTrue;
  context.caller_path = action.guard == kFalse ? kFalse : kTrue;
  if (recipe.before_body) recipe.before_body();
  elaborator_.run(recipe.step.body);
  if (recipe.after_body) recipe.after_body();
  context.path = kTrue;
  if (after_every_step && recipe.owner.actor != nullptr) after_every_step();

  Expr fails = kFalse;
  for (core::Remark& error : context.errors) {
    if (pool.both(action.guard, error.when) == kFalse) continue;
    fails = pool.either(fails, error.when);
    action.errors.push_back(std::move(error));
  }
  action.limits = std::move(context.limits);
  for (core::Remark& limit : action.limits) limit.when = pool.both(limit.when, pool.negate(fails));
  action.fires = pool.both(action.guard, pool.negate(pool.either(fails, context.cut)));
  action.says = std::move(context.says);
  for (const auto& [slot, value] : context.written) {
    if (value != machine_.before_step(slot)) action.updates.push_back({slot, value});
  }
}

void ActionBuilder::build(const Recipe& recipe, std::vector<core::Action>& actions, std::vector<core::Remark>& errors) {
  const int family = static_cast<int>(actions.size());
  for_each_instance(recipe, [&](const Binding& indices, const Binding& arguments) {
    core::Action action = label(recipe, indices, arguments);
    action.family = family;
    if (recipe.enter) machine_.context.path = recipe.enter(indices);
    elaborator_.bind(recipe.step.parameters, arguments);
    enable(recipe, action);
    std::ranges::move(std::exchange(machine_.context.errors, {}), std::back_inserter(errors));
    perform(recipe, action);
    if (recipe.step.idle) idle_.insert(actions.size());
    actions.push_back(std::move(action));
  });
}

void ActionBuilder::hold_back_idle_actions() {
  core::Pool& pool = machine_.pool;
  std::vector<core::Action>& actions = machine_.model.actions;
  Expr busy = kFalse;
  for (size_t i = 0; i < actions.size() && !idle_.empty(); ++i) {
    const core::Action& action = actions[i];
    const Expr is_owed =
        action.fairness != core::Fairness::None ? kTrue : pool.less(action.within, pool.constant(kUnbounded));
    if (!idle_.contains(i)) busy = pool.either(busy, pool.both(action.guard, is_owed));
  }
  for (const size_t i : idle_) {
    actions[i].guard = pool.both(actions[i].guard, pool.negate(busy));
    actions[i].fires = pool.both(actions[i].fires, pool.negate(busy));
  }
}

}  // namespace kr::compile
