#include "runs/explore/tables.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "runs/replay/obstacle.hpp"

namespace kr::explore {
namespace {

struct Cell {
  std::string name;  // "pod[pod-1].phase": its variable, its row and its column.
  std::string value;
};

std::vector<std::string> keys_of(const Rows& table) {
  std::vector<std::string> keys;
  for (size_t row = 1; row < table.size(); ++row) keys.push_back(table[row][0]);
  return keys;
}

// Arrays of single values that have the same index share a table, with a column each.
void add_array(std::vector<Rows>& tables, Rows table) {
  if (!table[0][1].empty()) return tables.push_back(std::move(table));
  std::swap(table[0][0], table[0][1]);
  const auto like = std::ranges::find_if(
      tables, [&](const Rows& other) { return other[0][0].empty() && keys_of(other) == keys_of(table); });
  if (like == tables.end()) return tables.push_back(std::move(table));
  for (size_t row = 0; row < table.size(); ++row) (*like)[row].push_back(std::move(table[row][1]));
}

std::vector<Rows> tabulate(const std::vector<Cell>& cells) {
  std::vector<Rows> arrays;
  Rows plain{{"VARIABLE", "VALUE"}};
  for (const auto& [name, value] : cells) {
    const size_t open = name.find('[');
    if (open == std::string::npos) {
      plain.push_back({name, value});
      continue;
    }
    const size_t close = name.find(']', open);
    const std::string variable = name.substr(0, open);
    const std::string key = name.substr(open + 1, close - open - 1);
    if (arrays.empty() || arrays.back()[0][0] != variable) arrays.push_back(Rows(1, {variable}));
    Rows& table = arrays.back();
    if (table.size() == 1 || table.back()[0] != key) table.push_back({key});
    if (table.size() == 2) table[0].push_back(name.substr(close + 1));
    table.back().push_back(value);
  }
  std::vector<Rows> tables;
  for (Rows& array : arrays) add_array(tables, std::move(array));
  if (plain.size() > 1) tables.push_back(std::move(plain));
  return tables;
}

}  // namespace

std::vector<Rows> variable_tables(const core::Model& model, const core::State& state, std::string_view prefix) {
  std::vector<Cell> cells;
  for (int slot = 0; slot < std::ssize(model.slots); ++slot) {
    const core::Slot& each = model.slots[slot];
    if (!each.bookkeeping && std::string_view(each.name).substr(0, each.name.find('[')).starts_with(prefix))
      cells.push_back({each.name, format_slot(model, slot, state[slot])});
  }
  return tabulate(cells);
}

Rows process_table(const core::Model& model, const core::State& state) {
  Rows table{{"PROCESS", "WAITING AT"}};
  for (int slot = 0; slot < std::ssize(model.slots); ++slot) {
    if (!model.slots[slot].bookkeeping) continue;
    Words steps;
    for (const int action : replay::awaited_steps(model, slot, state)) steps.insert(model.actions[action].name);
    if (!steps.empty()) table.push_back({model.slots[slot].name, join({steps.begin(), steps.end()}, " or ")});
  }
  return table;
}

std::vector<Cache> caches_in(const core::Model& model, const core::State& state) {
  const core::Evaluator value_of = core::evaluator(model.pool, state);
  std::vector<Cache> caches;
  for (const core::Watch& watch : model.watches) {
    const core::Action& sync = model.actions[watch.sync];
    // A slot's name has the actor's indices after the variable, and "][" is as long as ", ".
    const size_t own = sync.declared.size() + sync.actor.size() - std::min(sync.actor.find('['), sync.actor.size());
    Cache cache{sync.id, watch.sync};
    std::vector<Cell> cells;
    bool changes = false;
    for (const auto& [slot, source] : watch.cells) {
      const std::string& name = model.slots[slot].name;
      const std::string path = watch.name + name.substr(std::min(own, name.size()));
      const std::string held = format_slot(model, slot, state[slot]);
      const std::string actual = format_slot(model, slot, value_of(source));
      if (held != actual) cache.stale.push_back({path, held, actual});
      cells.push_back({path, held == actual ? held : fmt::format("{} (stale: now {})", held, actual)});
      changes = changes || !model.pool.is_constant(source);
    }
    cache.tables = tabulate(cells);
    if (changes || !cache.stale.empty()) caches.push_back(std::move(cache));
  }
  return caches;
}

}  // namespace kr::explore
