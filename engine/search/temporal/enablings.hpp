// What a state enables, as sets of actions. Few such rows are shared by many states, so each is kept once.
#pragma once

#include <span>
#include <vector>

#include "search/problem.hpp"
#include "search/row_set.hpp"

namespace kr::temporal {

using core::Word;

// A bit for each action that can be enabled at all. The timed ones come first, as in the search's clock probe.
using search::ActionSet;

class Enablings {
 public:
  // Adds its probe to the problem.
  explicit Enablings(search::Problem& problem);

  [[nodiscard]] size_t probe() const { return probe_; }
  // What the probe has given, each once.
  search::RowSet& rows() { return rows_; }

  [[nodiscard]] size_t words() const { return words_; }
  [[nodiscard]] const Word* enabled(std::uint32_t row) const { return rows_[row]; }
  // Those that are enabled and have a deadline.
  [[nodiscard]] const Word* pressing(std::uint32_t row) const { return rows_[row] + words_; }
  // Some action is due at once, so no time can pass.
  [[nodiscard]] bool urgent(std::uint32_t row) const { return core::row_bit(rows_[row] + 2 * words_, 0); }
  // Some action is enabled, but is cut by a scope limit.
  [[nodiscard]] bool at_limit(std::uint32_t row) const { return core::row_bit(rows_[row] + 2 * words_, 1); }
  // Of a row as the probe gives it: neither fairness nor a deadline obliges anyone to act.
  [[nodiscard]] bool allows_rest(const Word* row) const;

  [[nodiscard]] const std::vector<int>& actions() const { return live_; }
  [[nodiscard]] size_t bit(int action) const { return bits_[action]; }
  void insert(ActionSet& set, int action) const { core::set_row_bit(set.data(), bit(action)); }
  [[nodiscard]] const ActionSet& with_fairness(core::Fairness fairness) const {
    return by_fairness_.at(static_cast<size_t>(fairness));
  }

 private:
  std::vector<int> live_;
  std::vector<size_t> bits_;
  size_t words_ = 0;
  size_t probe_ = 0;
  std::array<ActionSet, 3> by_fairness_;
  search::RowSet rows_{1};
};

}  // namespace kr::temporal
