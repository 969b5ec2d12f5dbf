#include "proof/any_size/clauses.hpp"

#include <algorithm>

namespace kr::any_size {

bool satisfies(const Row& row, const Clause& clause) {
  return std::ranges::any_of(clause, [&](Literal literal) { return row[literal / 2] == (literal % 2 == 0); });
}

void Clauses::require(const Row& row) {
  const size_t index = rows_.size();
  if (!rows_.insert(row).second) return;
  if (index % 64 == 0) {
    all_.push_back(0);
    for (Bits& bits : true_in_) bits.push_back(0);
  }
  const std::uint64_t bit = std::uint64_t{1} << index % 64;
  all_.back() |= bit;
  for (size_t atom = 0; atom < row.size(); ++atom) true_in_[2 * atom + (row[atom] ? 0 : 1)].back() |= bit;
}

// A hitting set: some literal has to meet the first row that is still unmet.
bool Clauses::complete(Clause& clause, std::vector<Literal> options, const Bits& unmet, size_t room) {
  const auto word =
      static_cast<size_t>(std::ranges::find_if(unmet, [](auto bits) { return bits != 0; }) - unmet.begin());
  if (word == unmet.size()) {
    Clause sorted = clause;
    std::ranges::sort(sorted);
    return !clause.empty() && offered_.insert(sorted).second;
  }
  const std::uint64_t row = unmet[word] & -unmet[word];
  const auto meets_all = [&](const Bits& met) {
    for (size_t i = word; i < unmet.size(); ++i) {
      if ((unmet[i] & ~met[i]) != 0) return false;
    }
    return true;
  };
  for (size_t i = 0; i < options.size() && room > 0;) {
    const Literal literal = options[i];
    const Bits& met = true_in_[literal];
    if ((met[word] & row) == 0 || (room == 1 && !meets_all(met))) {
      ++i;
      continue;
    }
    options.erase(options.begin() + static_cast<std::ptrdiff_t>(i));
    Bits rest = unmet;
    for (size_t j = word; j < rest.size(); ++j) rest[j] &= ~met[j];
    clause.push_back(literal);
    if (complete(clause, options, rest, room - 1)) return true;
    clause.pop_back();
  }
  return false;
}

std::optional<Clause> Clauses::shortest_against(const std::set<Row>& rows, size_t longest, Budget& budget) {
  for (size_t length = 1; length <= longest; ++length) {
    for (const Row& row : rows) {
      budget.check();
      if (rows_.contains(row)) continue;
      // Of literals that are true in the same rows, the first will do.
      std::vector<Literal> options;
      for (size_t atom = 0; atom < row.size(); ++atom) {
        const Literal literal = 2 * atom + (row[atom] ? 1 : 0);
        const auto alike = [&](Literal other) { return true_in_[other] == true_in_[literal]; };
        if (length == 1 || std::ranges::none_of(options, alike)) options.push_back(literal);
      }
      Clause clause;
      if (!complete(clause, options, all_, length)) continue;
      std::ranges::sort(clause);
      return clause;
    }
  }
  return {};
}

}  // namespace kr::any_size
