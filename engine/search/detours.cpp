#include "search/detours.hpp"

#include <bit>

#include "base/vectors.hpp"

namespace kr::search {
namespace {

void add_all(ActionSet& to, const ActionSet& more) { std::ranges::transform(to, more, to.begin(), std::bit_or()); }

// Of 64 rows of 64 bits, by swapping ever smaller blocks across the diagonal.
KR_FOR_EACH_VECTOR_WIDTH void transpose(std::array<Word, 64>& rows) {
  Word mask = 0xFFFFFFFF;
#pragma GCC unroll 6
  for (size_t half = 32; half != 0; half /= 2, mask ^= mask << half) {
    for (size_t first = 0; first < rows.size(); first += 2 * half) {
      for (size_t row = first; row < first + half; ++row) {
        const Word difference = (rows[row] >> half ^ rows[row + half]) & mask;
        rows[row] ^= difference << half;
        rows[row + half] ^= difference;
      }
    }
  }
}

}  // namespace

// Two actions are independent if neither writes a slot that the other reads or writes.
Detours::Detours(const Problem& problem, Budget& budget) : row_words_(core::row_words(problem.model.actions.size())) {
  const core::Model& model = problem.model;
  std::vector<ActionSet> users(model.slots.size(), ActionSet(row_words_));
  std::vector<ActionSet> writers = users;
  ActionSet earlier(row_words_);
  for (size_t index = 0; index < model.actions.size(); ++index) {
    budget.check();
    const core::Action& action = model.actions[index];
    const auto join = [&](ActionSet& set) { core::set_row_bit(set.data(), index); };
    ActionSet dependent(row_words_);
    std::vector<core::Expr> used{action.fires};
    for (const auto& [slot, value] : action.updates) {
      used.push_back(value);
      add_all(dependent, users[slot]);
      join(users[slot]);
      join(writers[slot]);
    }
    for (const int slot : model.pool.reads(used)) {
      add_all(dependent, writers[slot]);
      join(users[slot]);
    }
    for (size_t w = 0; w < row_words_; ++w) rows_.push_back(earlier[w] & ~dependent[w]);
    join(earlier);
  }
}

Successors Detours::expand(Stepper& stepper, const Word* states, std::span<const Arrival> arrivals,
                           std::uint64_t& skipped) const {
  std::array<Word, core::kBatch> barred{};  // For each action of one word of the rows, a bit for each state.
  size_t word = SIZE_MAX;
  const auto choice = [&](size_t action, Word fires) {
    if (std::exchange(word, action / 64) != action / 64) {
      for (size_t i = 0; i < arrivals.size(); ++i) barred[i] = rows_[arrivals[i] * row_words_ + word];
      transpose(barred);
    }
    skipped += std::popcount(fires & barred[action % 64]);
    return fires & ~barred[action % 64];
  };
  return stepper.expand_plainly(states, arrivals.size(), std::cref(choice));
}

}  // namespace kr::search
