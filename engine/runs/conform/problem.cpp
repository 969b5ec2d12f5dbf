#include "runs/conform/problem.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>

#include "core/reduce.hpp"

namespace kr::conform {
namespace {

bool has_prefix(const core::Action& action, std::string_view prefix) {
  return action.in_library && action.declared.starts_with(prefix);
}

struct Offer {
  core::Expr value;
  const core::Type* type;
};

// A part of a field is named by its path, as in "spec.replicas".
void add_cells(const Cell& whole, const core::Type& type, const core::Expr* values, std::map<Cell, Offer>& cells) {
  const auto part = [&](const std::string& name) {
    return Cell{whole.view, whole.index, whole.field.empty() ? name : whole.field + "." + name};
  };
  if (type.cells > 0) cells[whole] = {*values, &type};
  for (const core::Type::Field& field : type.fields)
    add_cells(part(field.name), *field.type, values + field.offset, cells);
  for (size_t i = 0; type.is(core::Type::Kind::Array) && i < type.index->enumerators.size(); ++i)
    add_cells(part(type.index->enumerators[i]), *type.element, values + i * type.element->cells, cells);
}

// What is no value of the type becomes one that no state has.
core::Int value_of(const Observation& observation, const Observation::Change& change, const core::Model& model,
                   const core::Type& type) {
  constexpr core::Int kMostTried = 1 << 16;
  if (!change.text) return change.value;
  if (change.text->empty()) return type.range.lo;
  const auto text_of = [&](core::Int value) { return format_value(model, type, {&value, 1}); };
  for (core::Int value = type.range.lo; value <= std::min(type.range.hi, type.range.lo + kMostTried); ++value) {
    if (text_of(value) == *change.text) return value;
  }
  const core::Int number = std::strtoll(change.text->c_str(), nullptr, 10);
  if (number >= type.range.lo && number <= type.range.hi && text_of(number) == *change.text) return number;
  if (!change.is_input) return type.range.hi + 1;
  refuse("bad-value",
         fmt::format("{}, but the model's {} goes from {} to {}", observation.text,
                     change.cell.field.substr(change.cell.field.find('.') + 1), text_of(type.range.lo),
                     text_of(type.range.hi)),
         observation.span, "widen the field's type in the model");
}

std::map<Cell, Offer> cells_of(const core::Model& model) {
  std::map<Cell, Offer> cells;
  for (const core::Action& action : model.actions) {
    if (!has_prefix(action, "watcher.") || action.says.empty()) continue;
    for (const core::Phrase& phrase : action.says.front().sentence) {
      if (phrase.type != nullptr)
        add_cells({action.name, static_cast<size_t>(action.binding.at(0)), {}}, *phrase.type, phrase.cells.data(),
                  cells);
    }
  }
  return cells;
}

}  // namespace

Problem::Problem(core::Model whole, const Observations& observations, Budget& budget) : model(std::move(whole)) {
  const std::map<Cell, Offer> offered = cells_of(model);
  std::map<Cell, size_t> numbers;
  std::vector<core::Goal> goals;
  const auto number_of = [&](const Cell& cell) {
    const auto [entry, is_new] = numbers.emplace(cell, cells.size());
    if (!is_new) return entry->second;
    if (!offered.contains(cell))
      refuse("bad-library", fmt::format("the library's watcher.{} does not show {}", cell.view, cell.field));
    cells.push_back(cell);
    goals.push_back({offered.at(cell).value});
    return entry->second;
  };
  std::ranges::for_each(observations.followed, number_of);
  followed = cells.size();
  for (const Observation& observation : observations.sequence) {
    Stage& stage = stages.emplace_back(Stage{&observation});
    const auto numbered = [&](const Observation::Change& change) {
      return Stage::Change{number_of(change.cell), value_of(observation, change, model, *offered.at(change.cell).type)};
    };
    std::ranges::transform(observation.changes, std::back_inserter(stage.changes), numbered);
    std::ranges::transform(observation.side_effects, std::back_inserter(stage.side_effects), numbered);
    for (const auto& condition : observation.conditions)
      stage.conditions.push_back({number_of(condition.cell), &condition});
  }

  for (core::Action& action : model.actions) {
    action.after = model.pool.constant(0);
    action.within = model.pool.constant(kUnbounded);
  }
  core::reduce(model, goals, budget);
  for (const core::Goal& goal : goals) values.push_back(goal.state);
  // An action that is always cut stands for one more object, and the history says how many there were.
  for (const core::Action& action : model.actions) {
    if (action.fires != core::kFalse)
      cut = model.pool.either(cut, model.pool.both(action.guard, model.pool.negate(action.fires)));
  }
}

Problem::Step Problem::judge(size_t position, int action, Cells before, Cells after) const {
  const Stage& stage = stages[position];
  bool observed = false;
  for (size_t cell = 0; cell < followed; ++cell) {
    if (before[cell] == after[cell]) continue;
    if (!stage.allows(cell, after[cell])) return Step::Wrong;
    observed = true;
  }
  const Observation& observation = *stage.observation;
  if (is_outside(action)) {
    const std::string& taken = model.actions[action].declared;
    const auto allows_it = [&](const std::string& name) {
      return name.ends_with('.') ? taken.starts_with(name) : name == taken;
    };
    if (!observed || std::ranges::none_of(observation.outside_actions, allows_it)) return Step::Wrong;
  } else if (!observed) {
    return Step::Hidden;
  } else if (observation.agent == Observation::Agent::Outside) {
    return Step::Wrong;
  }
  return stage.changes_are_made(after) && !stage.conditions_hold(after) ? Step::Wrong : Step::Observed;
}

size_t Problem::advance(size_t position, Cells now, bool skips_hints) const {
  const auto is_passed = [&](const Stage& stage) {
    return (skips_hints && stage.is_hint()) || (stage.changes_are_made(now) && stage.conditions_hold(now));
  };
  while (position < stages.size() && is_passed(stages[position])) ++position;
  return position;
}

bool Problem::is_outside(int action) const {
  return has_prefix(model.actions[action], "outside.") || has_prefix(model.actions[action], "user.") ||
         model.actions[action].actor == "kubectl";
}

std::vector<int> Problem::slots_of(const Stage& stage) const {
  std::vector<core::Expr> roots;
  for (const size_t cell : stage.cells()) roots.push_back(values[cell]);
  return model.pool.reads(roots);
}

std::vector<int> Problem::followed_slots() const { return model.pool.reads(std::span(values).first(followed)); }

std::vector<int> slots_read(const core::Model& model, const core::Action& action) {
  std::vector roots{action.fires};
  for (const core::Update& update : action.updates) roots.push_back(update.value);
  return model.pool.reads(roots);
}

}  // namespace kr::conform
