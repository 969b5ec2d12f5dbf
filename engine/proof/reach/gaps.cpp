#include "proof/reach/gaps.hpp"

namespace kr::reach {
namespace {

constexpr std::uint64_t kMostNamed = 64;

Literal is(size_t place, Int value, Literal::Relation relation = Literal::Relation::Equal) {
  return {{{place, 1}}, -value, relation};
}

Cube all_but(const std::vector<Cube>& parts, std::ptrdiff_t omitted) {
  Cube cube;
  for (std::ptrdiff_t i = 0; i < std::ssize(parts); ++i) {
    if (i != omitted) cube.insert(cube.end(), parts[i].begin(), parts[i].end());
  }
  return cube;
}

}  // namespace

Gaps::Gaps(const System& system, const Listing& listing)
    : system_(system),
      listing_(listing),
      first_clock_(std::ranges::find(system.variables, Variable::Kind::Clock, &Variable::kind) -
                   system.variables.begin()) {}

// A slot that a clock is compared with is held to its value at the point, which adds to `untimed`.
std::optional<Lead> Gaps::lead_in(const Literal& literal, const Point& point, Cube& untimed) const {
  Literal rest{.constant = literal.constant};
  Lead lead;
  for (const auto& [place, factor] : literal.terms) {
    if (place < first_clock_) {
      rest.terms[place] = factor;
      untimed.push_back(is(place, point[place]));
      continue;
    }
    int& clock = factor > 0 ? lead.ahead : lead.behind;
    if (clock != search::Zone::kZero || std::abs(factor) != 1 || literal.relation != Literal::Relation::AtMost)
      return {};
    clock = system_.variables[place].index;
  }
  lead.most = -rest.sum(point);
  return lead;
}

Literal Gaps::literal_for(const Lead& lead) const {
  Literal literal{.constant = -lead.most};
  for (size_t place = first_clock_; place < system_.variables.size(); ++place) {
    const int clock = system_.variables[place].index;
    if (clock == lead.ahead || clock == lead.behind) literal.terms[place] = clock == lead.ahead ? 1 : -1;
  }
  return literal;
}

std::vector<const search::Zone*> Gaps::zones_in(const Rows& rows) const {
  std::vector<const search::Zone*> zones(listing_.zones.size());
  for (size_t row = rows.find_first(); row != Rows::npos; row = rows.find_next(row))
    zones[listing_.zone_of[row]] = &listing_.zones[listing_.zone_of[row]];
  std::erase(zones, nullptr);
  return zones;
}

Gaps::Rows Gaps::rows_within(const std::vector<Lead>& leads) const {
  const std::vector<bool> within = zones_within(listing_.zones, leads);
  Rows rows(listing_.rows());
  for (size_t row = 0; row < rows.size(); ++row) rows[row] = within[listing_.zone_of[row]];
  return rows;
}

void Gaps::read(size_t row, const Literal& literal, Point& point) const {
  for (const auto& [place, factor] : literal.terms) point[place] = listing_.value(row, system_.variables[place].index);
}

bool Gaps::has_few_values(size_t place) const {
  const Variable& variable = system_.variables[place];
  return !variable.wide && system_.pool.range(variable.leaf).span() <= kMostNamed;
}

const std::map<Int, Gaps::Rows>& Gaps::rows_by_value(size_t place) {
  const auto [entry, fresh] = columns_.try_emplace(place);
  if (!fresh) return entry->second;
  const int slot = system_.variables[place].index;
  const core::Range range = system_.model.slots[slot].range;
  std::vector<Rows> rows(range.span() + 1, Rows(listing_.rows()));
  for (size_t row = 0; row < listing_.rows(); ++row) rows[listing_.value(row, slot) - range.lo].set(row);
  for (Int value = range.lo; value <= range.hi; ++value) {
    if (rows[value - range.lo].any()) entry->second.emplace(value, std::move(rows[value - range.lo]));
  }
  return entry->second;
}

// To go through a variable's values is much quicker than to go through the rows.
const Gaps::Rows& Gaps::rows_where(const Literal& literal) {
  const auto [entry, fresh] = truths_.try_emplace(literal, listing_.rows());
  Rows& truth = entry->second;
  if (!fresh) return truth;
  Point point(first_clock_);
  if (literal.terms.empty()) return literal.holds(point) ? truth.set() : truth;
  if (const auto [place, factor] = *literal.terms.begin(); literal.terms.size() <= 2 && has_few_values(place)) {
    for (const auto& [value, rows] : rows_by_value(place)) {
      Literal rest = literal;
      rest.add(is(place, value), -factor);
      truth |= rows & rows_where(rest);
    }
    return truth;
  }
  for (size_t row = 0; row < listing_.rows(); ++row) {
    read(row, literal, point);
    truth[row] = literal.holds(point);
  }
  return truth;
}

Gaps::Rows Gaps::rows_where(const Cube& cube, Rows among) {
  for (const Literal& literal : cube) among &= rows_where(literal);
  return among;
}

// Greedily, and then without those that later ones have made needless.
std::vector<Cube> Gaps::fewest(const std::vector<Cube>& parts, const Rows& rows) {
  std::vector<Cube> chosen;
  for (Rows left = rows; left.any(); left = rows_where(chosen.back(), std::move(left))) {
    std::pair<size_t, size_t> best{SIZE_MAX, 0};
    for (size_t i = 0; i < parts.size() && best.first > 0; ++i)
      best = std::min(best, {rows_where(parts[i], left).count(), i});
    chosen.push_back(parts[best.second]);
  }
  for (auto i = std::ssize(chosen); i-- > 0;) {
    if (rows_where(all_but(chosen, i), rows).none()) chosen.erase(chosen.begin() + i);
  }
  return chosen;
}

Cube Gaps::unlike(size_t place, const Rows& rows) {
  const core::Range range = system_.pool.range(system_.variables[place].leaf);
  Cube others;
  std::vector<Int> absent;
  for (Int value = range.lo; value <= range.hi; ++value) {
    if (rows_where(is(place, value)).intersects(rows)) {
      others.push_back(is(place, value, Literal::Relation::Differs));
    } else {
      absent.push_back(value);
    }
  }
  return absent.size() == 1 ? Cube{is(place, absent[0])} : others;
}

// Otherwise a counter would need a gap for each value that it does not get to.
void Gaps::stretch(Cube& cube, const Rows& rows) {
  Point point(first_clock_);
  for (Literal& bound : cube) {
    if (bound.relation != Literal::Relation::AtMost) continue;
    Rows near = rows;
    for (const Literal& other : cube) {
      if (&other != &bound) near &= rows_where(other);
    }
    std::optional<Int> gap;
    for (size_t row = near.find_first(); row != Rows::npos && gap != 1; row = near.find_next(row)) {
      read(row, bound, point);
      gap = std::min(gap.value_or(INT64_MAX), bound.sum(point));
    }
    bound.constant -= gap.value_or(1) - 1;
  }
}

// What is said of one variable alone is kept or dropped as a whole, and then stretched over all the values that it can
// be.
Cube Gaps::widest(const Cube& cube, const Rows& rows) {
  std::vector<Cube> parts;
  std::map<size_t, size_t> part_for;  // By place.
  for (const Literal& literal : cube) {
    size_t part = parts.size();
    if (literal.terms.size() == 1) part = part_for.emplace(literal.terms.begin()->first, part).first->second;
    parts.resize(std::max(parts.size(), part + 1));
    parts[part].push_back(literal);
  }
  parts = fewest(parts, rows);
  for (auto i = std::ssize(parts); i-- > 0;) {
    const auto& terms = parts[i].front().terms;
    const size_t place = terms.begin()->first;
    if (terms.size() == 1 && has_few_values(place)) parts[i] = unlike(place, rows_where(all_but(parts, i), rows));
  }
  Cube wide = all_but(parts, -1);
  stretch(wide, rows);
  return wide;
}

// Time is given as a reason only if there is no other.
std::optional<Cube> Gaps::around(Cube cube, const Point& point) {
  for (size_t place = 0; place < system_.model.unknowns.size(); ++place)
    cube = for_some(std::move(cube), place, system_.model.unknowns[place].range);
  Cube untimed;
  std::vector<Lead> leads;
  for (const Literal& literal : cube) {
    if (literal.terms.rbegin()->first < first_clock_) {
      untimed.push_back(literal);
    } else if (const std::optional<Lead> lead = lead_in(literal, point, untimed)) {
      leads.push_back(*lead);
    }
  }
  Rows all(listing_.rows());
  all.set();
  const Rows matching = rows_where(untimed, all);
  if (matching.none()) return widest(untimed, all);

  if (!loosen(leads, zones_in(matching))) return {};
  Cube wide = widest(untimed, rows_within(leads));
  for (const Lead& lead : leads) wide.push_back(literal_for(lead));
  return wide;
}

}  // namespace kr::reach
