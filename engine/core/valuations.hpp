#pragma once

#include <vector>

#include "core/expr.hpp"

namespace kr::core {

// A table of values, with a column for each leaf (Slot or Old) of some expression.
struct Valuations {
  Valuations(const Pool& pool, Expr expr) {
    for (const Expr part : pool.closure(std::array{expr})) {
      if (pool[part].op == Op::Slot || pool[part].op == Op::Old) columns.push_back(part);
    }
  }

  std::vector<Expr> columns;
  std::vector<Int> values;  // Row by row.
  size_t rows = 0;
};

}  // namespace kr::core
