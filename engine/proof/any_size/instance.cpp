#include "proof/any_size/instance.hpp"

#include <deque>
#include <numeric>

#include "check/trace/narrate.hpp"

namespace kr::any_size {

Instance::Instance(System& system, core::Model compiled) : model(std::move(compiled)), system_(system) {
  for (const core::SymmetricType& type : model.symmetric)
    structure.sizes.push_back(static_cast<int>(type.members.size()));
  std::map<std::string, std::deque<int>> by_name;
  for (int slot = 0; slot < std::ssize(model.slots); ++slot) by_name[model.slots[slot].name].push_back(slot);
  const std::set<Millis> bounds = system.bounds();
  size_t matched = 0;
  for (const Cell& cell : system.translator.cells) {
    slots_.emplace_back();
    structure.tables.emplace_back();
    for (const Members& keys : choices(cell.leaf.indices, structure.sizes)) {
      std::string name = cell.leaf.path;
      for (size_t i = keys.size(), at = name.size(); i-- > 0;) {
        at = name.rfind("[]", at - 1);
        name.insert(at + 1, keys[i] < 0 ? "none" : model.symmetric[cell.leaf.indices[i]->symmetric].members[keys[i]]);
      }
      if (cell.clock) {
        by_name[name] = {static_cast<int>(model.slots.size())};
        model.slots.push_back({name, cell.leaf.type, {0, 2 * std::reduce(bounds.begin(), bounds.end())}, {}, true});
      }
      std::deque<int>& named = by_name[name];
      if (named.empty()) refuse_construct(cell.leaf.path + ", whose shape may vary with the sizes", {});
      slots_.back().push_back(named.front());
      structure.tables.back().push_back(model.pool.slot(named.front(), model.slots[named.front()].range));
      named.pop_front();
      ++matched;
    }
  }
  if (matched != model.slots.size()) throw InternalError("the encoding for any size lacks part of the state");

  // The core form clears a process's number to the least that it can be, and the encoding to 0.
  Terms cells;
  for (const Cell& cell : system.translator.cells)
    cells.push_back(cell.leaf.type->finite_scalar ? cell.term : choose(cell.live, cell.term, system.logic.number(0)));
  structure = Grounder(system, structure, model.pool).tabulate(cells);
  if (!system.clocks.empty()) tick();
}

trace::Timeline Instance::narrate(const Structure& state, const core::Pool& pool, const Step& step,
                                  const Members& arguments) {
  core::State before(model.slots.size());
  for (size_t cell = 0; cell < slots_.size(); ++cell) {
    for (size_t i = 0; i < slots_[cell].size(); ++i) {
      const core::Range range = model.slots[slots_[cell][i]].range;
      before[slots_[cell][i]] = std::clamp(pool.range(state.tables[cell][i]).lo, range.lo, range.hi);
    }
  }
  const auto action = std::ranges::find_if(model.actions, [&](const core::Action& each) {
    return each.declared == step.declared && each.binding == arguments;
  });
  core::Run run{.states = {before}};
  if (action != model.actions.end()) {
    const bool fires = core::evaluator(model.pool, before)(action->fires) != 0;
    run.actions = {static_cast<int>(action - model.actions.begin())};
    run.states.push_back(fires ? model.successor(before, *action) : before);
    run.times = {0};
  }
  trace::Timeline timeline = trace::narrate(model, run);
  timeline.start.clear();
  for (int slot = 0; slot < std::ssize(before); ++slot) {
    if (before[slot] != model.initial[0][slot])
      timeline.start.push_back({model.slots[slot].name, format_slot(model, slot, before[slot])});
  }
  return timeline;
}

}  // namespace kr::any_size
