#include "core/partial_order.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

namespace kr::core {
namespace {

struct PersistentSet {
  int slot;
  Int value;
  std::vector<int> actions{};
};

// Those of a slot and all its twins. They are used together or not at all, to keep the model symmetric.
using Kindred = std::vector<PersistentSet>;

class Independence {
 public:
  Independence(Model& model, const std::vector<Goal>& goals)
      : model_(model), uses_(model.actions.size()), readers_(model.slots.size()), writers_(model.slots.size()) {
    for (const Goal& goal : goals) {
      watched_.push_back(goal.state);
      for (const auto& [action, when] : goal.steps) uses_[action].push_back(when);
    }
    for (int index = 0; index < std::ssize(model.actions); ++index) {
      const Action& action = model.actions[index];
      if (action.guard == kFalse) continue;
      uses_[index].insert(uses_[index].end(), {action.guard, action.fires});
      for (const auto& [slot, value] : action.updates) {
        uses_[index].push_back(value);
        writers_[slot].push_back(index);
      }
    }
  }

  std::optional<PersistentSet> at(int slot, Int value) {
    Pool& pool = model_.pool;
    const auto bounds = bounder(pool, [&](const Node& leaf) {
      return leaf.slot == slot ? Range{value, value} : leaf.range;
    });
    const auto is_possible = [&](int action) { return bounds(model_.actions[action].guard).hi > 0; };
    PersistentSet set{slot, value};
    for (const int action : writers_[slot]) {
      if (!is_possible(action)) continue;
      const Expr next = std::ranges::find(model_.actions[action].updates, slot, &Update::slot)->value;
      if (bounds(next).covers({value, value})) return {};
      set.actions.push_back(action);
    }
    if (set.actions.empty()) return {};

    const Rewriter here = rewriter(pool, [&](const Node& leaf) {
      return leaf.slot == slot ? pool.constant(value) : pool.slot(leaf.slot, leaf.range);
    });
    const auto is_rival = [&](int action) {
      return !std::ranges::binary_search(set.actions, action) && is_possible(action);
    };
    for (const int action : set.actions) {
      std::vector<Expr> used(uses_[action].size());
      std::ranges::transform(uses_[action], used.begin(), std::cref(here));
      std::vector<int> touched = pool.reads(used);
      for (const Update& update : model_.actions[action].updates) touched.push_back(update.slot);
      if (std::ranges::any_of(touched, [&](int each) { return std::ranges::any_of(writers_[each], is_rival); }))
        return {};
    }
    const auto is_unnoticed = [&](int action) { return goes_unnoticed(model_.actions[action], here, is_rival); };
    return std::ranges::all_of(set.actions, is_unnoticed) ? std::optional(set) : std::nullopt;
  }

 private:
  // Equal expressions are one node, so to compare numbers errs only towards no.
  bool goes_unnoticed(const Action& action, const Rewriter& here, const std::function<bool(int)>& is_rival) {
    find_readers();
    Pool& pool = model_.pool;
    const Rewriter after = rewriter(pool, [&](const Node& leaf) {
      const auto update = std::ranges::find(action.updates, leaf.slot, &Update::slot);
      return here(update == action.updates.end() ? pool.slot(leaf.slot, leaf.range) : update->value);
    });
    const auto is_unchanged = [&](Expr expr) { return here(expr) == after(expr); };
    for (const Update& update : action.updates) {
      for (const int reader : readers_[update.slot]) {
        if (is_rival(reader) && !std::ranges::all_of(uses_[reader], is_unchanged)) return false;
      }
    }
    return std::ranges::all_of(watched_, is_unchanged);
  }

  void find_readers() {
    if (std::exchange(knows_readers_, true)) return;
    for (int action = 0; action < std::ssize(uses_); ++action) {
      for (const int slot : model_.pool.reads(uses_[action])) readers_[slot].push_back(action);
    }
  }

  Model& model_;
  std::vector<std::vector<Expr>> uses_;  // By each action, and by the goals that are steps of it.
  std::vector<Expr> watched_;
  std::vector<std::vector<int>> readers_;
  std::vector<std::vector<int>> writers_;
  bool knows_readers_ = false;
};

std::vector<Kindred> persistent_sets(Model& model, const std::vector<Goal>& goals, Budget& budget) {
  constexpr std::uint64_t kMostPlaces = 32;  // A slot with more values is a counter, and no place in a program.
  std::map<int, std::vector<int>> twins;
  for (int slot = 0; slot < std::ssize(model.slots); ++slot) {
    const Slot& each = model.slots[slot];
    if (!each.range.single() && each.range.span() < kMostPlaces)
      twins[model.representative(slot, each.coordinates)].push_back(slot);
  }
  Independence independence(model, goals);
  std::vector<Kindred> found;
  for (const auto& [first, slots] : twins) {
    budget.check();
    const Slot& declared = model.slots[first];
    // To single out a member would tell it from its twins.
    for (Int value = declared.range.lo; value <= (declared.type->symmetric >= 0 ? -1 : declared.range.hi); ++value) {
      Kindred kindred;
      for (const int slot : slots) {
        std::optional<PersistentSet> set = independence.at(slot, value);
        if (!set) break;
        kindred.push_back(std::move(*set));
      }
      if (kindred.size() == slots.size()) found.push_back(std::move(kindred));
    }
  }
  return found;
}

bool may_set_up(const Model& model, const Kindred& from, const Kindred& to) {
  std::set<int> slots;
  for (const PersistentSet& set : to) slots.insert(set.slot);
  const Range wanted{to[0].value, to[0].value};
  for (const PersistentSet& set : from) {
    for (const int action : set.actions) {
      for (const auto& [slot, value] : model.actions[action].updates) {
        const bool leaves_it = slot == set.slot && set.value == wanted.lo;
        if (slots.contains(slot) && !leaves_it && model.pool.range(value).covers(wanted)) return true;
      }
    }
  }
  return false;
}

// Greedily, as many as leave no cycle.
std::vector<Kindred> without_cycles(const Model& model, std::vector<Kindred> all) {
  std::vector<Kindred> kept;
  for (Kindred& candidate : all) {
    std::vector<const Kindred*> reached{&candidate};
    bool cycles = false;
    for (size_t next = 0; next < reached.size() && !cycles; ++next) {
      cycles = may_set_up(model, *reached[next], candidate);
      for (const Kindred& other : kept) {
        if (std::ranges::count(reached, &other) == 0 && may_set_up(model, *reached[next], other))
          reached.push_back(&other);
      }
    }
    if (!cycles) kept.push_back(std::move(candidate));
  }
  return kept;
}

}  // namespace

bool reduce_orders(Model& model, const std::vector<Goal>& goals, Budget& budget) {
  const std::vector<Kindred> sets = without_cycles(model, persistent_sets(model, goals, budget));
  Pool& pool = model.pool;
  std::vector<Expr> chosen(model.actions.size(), kFalse);
  Expr none_so_far = kTrue;
  for (const Kindred& kindred : sets) {
    const Expr has_turn = none_so_far;
    for (const auto& [slot, value, actions] : kindred) {
      const Expr is_there = pool.equal(pool.slot(slot, model.slots[slot].range), pool.constant(value));
      for (const int action : actions) {
        chosen[action] = pool.either(chosen[action], pool.both(has_turn, is_there));
        none_so_far = pool.both(none_so_far, pool.negate(pool.both(is_there, model.actions[action].fires)));
      }
    }
  }
  for (size_t index = 0; index < chosen.size(); ++index)
    model.actions[index].fires = pool.both(model.actions[index].fires, pool.either(none_so_far, chosen[index]));
  return !sets.empty();
}

}  // namespace kr::core
