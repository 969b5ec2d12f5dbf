#include "runs/explore/tables.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "runs/replay/obstacle.hpp"
#include "runs/replay/script.hpp"

namespace kr::explore {
namespace {

using core::Int;
using evaluate::Column;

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

// Row by row for the columns that share a name up to their next index, once the first few indices are given.
std::vector<Cell> cells_of(const evaluate::Stepper& stepper, const std::function<bool(const Column&)>& is_wanted,
                           std::span<const Int> given = {}) {
  constexpr Int kMostInRow = 64;
  std::vector<std::vector<const Column*>> arrays;
  for (const Column& column : stepper.columns()) {
    if (column.role != Column::Role::State || column.bookkeeping || !is_wanted(column)) continue;
    if (arrays.empty() || arrays.back()[0]->variable != column.variable ||
        !std::ranges::equal(std::span(arrays.back()[0]->path).first(given.size() + 1),
                            std::span(column.path).first(given.size() + 1)))
      arrays.emplace_back();
    arrays.back().push_back(&column);
  }
  std::vector<Cell> cells;
  const auto rows_in = [&](const Column& column) {
    return column.axes.size() > given.size() ? column.axes[given.size()].count : 1;
  };
  const auto add_row = [&](const Column& column, Int row) {
    Int first = 0;
    Int width = column.size / rows_in(column);
    for (size_t i = 0; i < given.size(); ++i) {
      first += (given[i] - column.axes[i].lo) * column.axes[i].stride;
      width /= column.axes[i].count;
    }
    first += row * width;
    for (Int cell = first; row < rows_in(column) && cell < first + std::min(width, kMostInRow); ++cell)
      cells.push_back({stepper.name_of(column, cell), stepper.spell(column.type, column.at(cell))});
  };
  for (const std::vector<const Column*>& columns : arrays) {
    for (Int row = 0; row < rows_in(*columns.back()); ++row) {
      for (const Column* column : columns) add_row(*column, row);
    }
  }
  return cells;
}

// "pod_cache[web-0]", for a cell's whole name, which has the actor's indices after the variable.
std::string within_cache(const evaluate::Family& sync, const std::string& name) {
  size_t own = sync.declared.size();
  for (size_t i = 0; i < sync.of_owner; ++i) own = name.find(']', own) + 1;
  return sync.owner + name.substr(own);
}

}  // namespace

std::vector<Rows> variable_tables(const evaluate::Stepper& stepper, std::string_view prefix) {
  return tabulate(cells_of(stepper, [&](const Column& column) { return column.path[0].starts_with(prefix); }));
}

Rows process_table(evaluate::Stepper& stepper) {
  Rows table{{"PROCESS", "WAITING AT"}};
  for (int index = 0; index < std::ssize(stepper.families()); ++index) {
    const evaluate::Family& family = stepper.families()[index];
    if (family.role != evaluate::Family::Role::Start || !family.possible) continue;
    Int arguments = 1;
    for (const core::Type* type : std::span(family.dimensions).subspan(family.of_owner)) arguments *= type->count();
    for (Int number = 0; number < replay::instances_in(family); number += arguments) {
      const replay::Station station = replay::station_of(stepper, index, stepper.binding({index, number}));
      if (!station.families.empty()) table.push_back({station.process, steps_at(stepper, station)});
    }
  }
  return table;
}

std::vector<Cache> caches_in(evaluate::Stepper& stepper) {
  std::vector<Cache> caches;
  for (int index = 0; index < std::ssize(stepper.families()); ++index) {
    const evaluate::Family& family = stepper.families()[index];
    if (family.role != evaluate::Family::Role::Sync || !family.possible) continue;
    for (walk::Instance sync{index, 0}; sync.number < replay::instances_in(family); ++sync.number) {
      Cache& cache = caches.emplace_back(Cache{stepper.label(sync).id, sync, {}});
      if (!stepper.is_enabled(sync)) continue;
      for (const auto& [column, cell, held, actual] : stepper.lag(sync)) {
        cache.stale.push_back({within_cache(family, stepper.name_of(*column, cell)), stepper.spell(column->type, held),
                               stepper.spell(column->type, actual)});
      }
    }
  }
  return caches;
}

std::vector<Rows> cache_tables(const evaluate::Stepper& stepper, const Cache& cache) {
  const evaluate::Family& sync = stepper.families()[cache.sync.family];
  const auto is_of_cache = [&](const Column& column) {
    return column.path[0] == sync.declared || column.path[0].starts_with(sync.declared + '.') ||
           column.path[0].starts_with(sync.declared + '?');
  };
  std::map<std::string, std::string> actual;
  for (const std::vector<std::string>& cell : cache.stale) actual[cell[0]] = cell[2];
  std::vector<Cell> cells = cells_of(stepper, is_of_cache, stepper.binding(cache.sync));
  for (auto& [name, value] : cells) {
    name = within_cache(sync, name);
    if (actual.contains(name)) value += fmt::format(" (stale: now {})", actual[name]);
  }
  return tabulate(cells);
}

}  // namespace kr::explore
