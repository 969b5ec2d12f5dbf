#include "core/reduce.hpp"

namespace kr::core {
namespace {

// Twins share their fate in all that follows. The simplifier may do better on one than on another, and the reduced
// model has to stay symmetric.
int slot_class(const Model& model, int slot) { return model.representative(slot, model.slots[slot].coordinates); }
int action_class(const Model& model, int action) {
  return model.representative(action, model.actions[action].coordinates);
}

// Bounds on the values that each slot ever takes, as the least fixed point of interval arithmetic.
class Narrowing {
 public:
  explicit Narrowing(const Model& model) : model_(model), ranges_(model.slots.size()), growths_(model.slots.size()) {
    for (const State& state : model.initial) {
      for (size_t slot = 0; slot < state.size(); ++slot) admit(static_cast<int>(slot), {state[slot], state[slot]});
    }
    for (const std::vector<Update>& start : model.open_starts) {
      for (const auto& [slot, value] : start) admit(slot, model.pool.range(value));
    }
  }

  bool grow() {
    grown_ = false;
    const auto bounds = bounder(model_.pool, [&](const Node& leaf) { return range(leaf.slot); });
    for (const Action& action : model_.actions) {
      if (bounds(action.fires).hi == 0) continue;
      for (const Update& update : action.updates) admit(update.slot, bounds(update.value));
    }
    return grown_;
  }

  [[nodiscard]] Range range(int slot) const { return ranges_[slot_class(model_, slot)]; }

 private:
  void admit(int slot, Range values) {
    constexpr int kPatience = 8;  // After this many, it is probably a counter.
    const Slot& declared = model_.slots[slot];
    const int shared = slot_class(model_, slot);
    values = {std::max(values.lo, declared.range.lo), std::min(values.hi, declared.range.hi)};
    if (values.lo > values.hi || (growths_[shared] > 0 && ranges_[shared].covers(values))) return;
    const bool holds_member = declared.type->symmetric >= 0 && values.hi >= 0;
    if (growths_[shared] > 0) values = values.hull(ranges_[shared]);
    ranges_[shared] = holds_member || ++growths_[shared] > kPatience ? declared.range : values;
    growths_[shared] = std::max(growths_[shared], 1);
    grown_ = true;
  }

  const Model& model_;
  std::vector<Range> ranges_;
  std::vector<int> growths_;
  bool grown_ = false;
};

// Folds the slots' present ranges into every expression that the search evaluates.
void specialise(Model& model, std::vector<Goal>& goals) {
  const Rewriter rewrite =
      rewriter(model.pool, [&](const Node& leaf) { return model.pool.slot(leaf.slot, model.slots[leaf.slot].range); });
  for (Action& action : model.actions) {
    for (Expr* expr : {&action.guard, &action.fires, &action.after, &action.within}) *expr = rewrite(*expr);
    std::erase_if(action.updates, [&](const Update& update) {
      return action.fires == kFalse || model.slots[update.slot].range.single();
    });
    for (Update& update : action.updates) update.value = rewrite(update.value);
  }
  for (Goal& goal : goals) {
    goal.state = rewrite(goal.state);
    for (Goal::Step& step : goal.steps) step.when = rewrite(step.when);
    std::erase_if(goal.steps, [](const Goal::Step& step) { return step.when == kFalse; });
  }
}

// The cone of influence: the slots that the goals read, the actions that write those, the slots that these read, ...
class Cone {
 public:
  Cone(const Model& model, const std::vector<Goal>& goals)
      : model_(model), slots_(model.slots.size()), actions_(model.actions.size()), seen_(model.pool.size()) {
    for (const Goal& goal : goals) {
      read(goal.state);
      for (const Goal::Step& step : goal.steps) {
        read(step.when);
        actions_[action_class(model, step.action)] = true;
      }
    }
    do {
      grown_ = false;
      for (size_t action = 0; action < model.actions.size(); ++action) consider(static_cast<int>(action));
    } while (grown_);
  }

  [[nodiscard]] bool has_slot(int slot) const { return slots_[slot_class(model_, slot)]; }
  [[nodiscard]] bool has_action(int action) const { return actions_[action_class(model_, action)]; }

 private:
  void consider(int index) {
    const Action& action = model_.actions[index];
    // A cut step stays due, so with a deadline it too can stop time.
    const bool may_stay_due =
        action.guard != kFalse && !action.limits.empty() && model_.pool.range(action.within).lo < kUnbounded;
    bool needed = has_action(index) || model_.may_stop_time(action) || may_stay_due;
    for (const Update& update : action.updates) {
      if (!has_slot(update.slot)) continue;
      needed = true;
      read(update.value);
    }
    if (!needed) return;
    grown_ = grown_ || !has_action(index);
    actions_[action_class(model_, index)] = true;
    for (const Expr expr : {action.guard, action.fires, action.after, action.within}) read(expr);
  }

  void read(Expr root) {
    for (std::vector<Expr> pending{root}; !pending.empty();) {
      const Expr expr = pending.back();
      pending.pop_back();
      if (seen_[expr]) continue;
      seen_[expr] = grown_ = true;
      const Node& node = model_.pool[expr];
      if (node.op == Op::Slot) slots_[slot_class(model_, node.slot)] = true;
      pending.insert(pending.end(), node.operands.begin(), node.operands.begin() + arity(node.op));
    }
  }

  const Model& model_;
  std::vector<bool> slots_;
  std::vector<bool> actions_;
  std::vector<bool> seen_;
  bool grown_ = false;
};

}  // namespace

void narrow(Model& model, std::vector<Goal>& goals, Budget& budget) {
  Narrowing narrowing(model);
  while (narrowing.grow()) budget.check();
  for (int slot = 0; slot < std::ssize(model.slots); ++slot) model.slots[slot].range = narrowing.range(slot);
  specialise(model, goals);
}

std::vector<bool> reduce(Model& model, std::vector<Goal>& goals, Budget& budget) {
  narrow(model, goals, budget);

  const Cone cone(model, goals);
  for (int slot = 0; slot < std::ssize(model.slots); ++slot) {
    const Int first = model.initial[0][slot];
    if (!cone.has_slot(slot)) model.slots[slot].range = {first, first};
  }
  std::vector<bool> left_out(model.actions.size());
  for (size_t index = 0; index < model.actions.size(); ++index) {
    if (cone.has_action(static_cast<int>(index))) continue;
    left_out[index] = model.actions[index].fires != kFalse;
    model.actions[index].guard = model.actions[index].fires = kFalse;
  }
  specialise(model, goals);
  return left_out;
}

}  // namespace kr::core
