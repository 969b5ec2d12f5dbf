// The values of time bounds in packed states. One for each thread.
#pragma once

#include <unordered_map>
#include <vector>

#include "search/problem.hpp"
#include "search/row_set.hpp"

namespace kr::search {

class Durations {
 public:
  explicit Durations(const Problem& problem) : problem_(problem), key_(problem.layout.words) {}

  // Never below 0. A negative wait is an error that the search reports on reaching the state, so it has to get there.
  Millis in(core::Expr bound, const Word* state) {
    const core::Pool& pool = problem_.model.pool;
    return std::max<Millis>(pool.is_constant(bound) ? pool.range(bound).lo : look_up(bound, state), 0);
  }

 private:
  // A bound reads few slots, so it is worked out once for each choice of their values.
  struct Table {
    std::vector<Word> mask;
    RowSet keys;
    std::vector<Millis> values{};
  };

  Millis look_up(core::Expr bound, const Word* state);

  const Problem& problem_;
  std::unordered_map<core::Expr, Table> tables_;
  std::vector<Word> key_;
};

}  // namespace kr::search
