#include "proof/solve/wording.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::solve {
namespace {

// With durations and counts in one inequality, it is one of durations.
std::string inequality(const std::vector<Axis>& axes, const Grid& grid, const Linear& loose) {
  Linear form = grid.tightened(loose);
  const bool strict = form.terms.size() > 1 && form.constant == -grid.spacing(form);
  if (strict) form.constant = 0;
  const Axis unit{.is_duration =
                      std::ranges::any_of(form.terms, [&](const auto& term) { return axes[term.first].is_duration; })};
  std::vector<std::string> more;
  std::vector<std::string> less;
  for (const auto& [index, coefficient] : form.terms) {
    const Axis& axis = axes[index];
    const Int size = std::abs(coefficient);
    std::string term = size == 1 ? axis.name : fmt::format("{} * {}", size, axis.name);
    if (unit.is_duration && !axis.is_duration) term = fmt::format("{} * {}", axis.name, unit.spell(size));
    (coefficient > 0 ? more : less).push_back(term);
  }
  if (more.empty()) return fmt::format("{} <= {}", join(less, " + "), unit.spell(form.constant));
  if (less.empty()) return fmt::format("{} {} {}", join(more, " + "), strict ? ">" : ">=", unit.spell(-form.constant));
  if (form.constant != 0) (form.constant > 0 ? more : less).push_back(unit.spell(std::abs(form.constant)));
  return fmt::format("{} {} {}", join(more, " + "), strict ? ">" : ">=", join(less, " + "));
}

std::string nested(const std::vector<std::vector<std::string>>& groups, const char* outer, const char* inner) {
  std::vector<std::string> parts;
  for (const std::vector<std::string>& group : groups) {
    const std::string text = join(group, inner);
    parts.push_back(group.size() > 1 && groups.size() > 1 ? "(" + text + ")" : text);
  }
  return join(parts, outer);
}

}  // namespace

std::string Axis::spell(Int value) const { return is_duration ? format_duration(value) : std::to_string(value); }

std::string spell(const std::vector<Axis>& axes, const Point& point) {
  std::vector<std::string> settings;
  settings.reserve(axes.size());
  for (size_t i = 0; i < axes.size(); ++i) settings.push_back(axes[i].name + "=" + axes[i].spell(point[i]));
  return join(settings);
}

std::string spell(const Axis& axis, core::Range interval) {
  const bool no_least = axis.open_below && interval.lo == axis.considered.lo;
  const bool no_most = axis.open_above && interval.hi == axis.considered.hi;
  if (no_most && interval.lo == axis.considered.lo)
    return no_least ? "any value" : "any value from " + axis.spell(interval.lo);
  if (no_most) return "at least " + axis.spell(interval.lo);
  if (no_least) return "at most " + axis.spell(interval.hi);
  return interval.single() ? axis.spell(interval.lo) : axis.spell(interval.lo) + " to " + axis.spell(interval.hi);
}

Settings settings_at(const std::vector<Axis>& axes, const Point& point) {
  Settings settings;
  for (size_t i = 0; i < axes.size(); ++i) settings[axes[i].name] = {axes[i].spell(point[i])};
  return settings;
}

std::string condition_of(const std::vector<Axis>& axes, Grid& grid, Expr set) {
  const auto words = [&](Expr covered, bool negated) {
    std::vector<std::vector<std::string>> groups;
    for (const Polyhedron& piece : grid.cover(covered)) {
      groups.emplace_back();
      for (const Linear& form : piece)
        groups.back().push_back(inequality(axes, grid, negated ? below(form, {}) : form));
    }
    return groups;
  };
  const auto alternatives = words(set, false);
  if (alternatives.empty()) return "false";
  if (alternatives[0].empty()) return "true";
  const std::string any = nested(alternatives, " || ", " && ");
  const std::string all = nested(words(grid.pool().negate(set), true), " && ", " || ");
  return all.size() <= any.size() ? all : any;
}

std::string condition_of(const std::vector<Axis>& axes, const Grid& grid, const Box& box) {
  const Polyhedron borders = sides_of(grid.whole());
  std::vector<std::string> sides;
  for (const Linear& side : sides_of(box)) {
    if (!borders.contains(side)) sides.push_back(inequality(axes, grid, side));
  }
  return sides.empty() ? "true" : join(sides, " && ");
}

}  // namespace kr::solve
