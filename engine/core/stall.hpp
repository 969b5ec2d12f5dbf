#pragma once

#include "core/expr.hpp"

namespace kr::core {

// Whether an action is enabled and due at once, or due before it is allowed. Only in such a state can time stop.
inline Expr stalls(Pool& pool, Expr guard, Expr after, Expr within) {
  return pool.both(guard, pool.either(pool.less(within, pool.constant(1)), pool.less(within, after)));
}

}  // namespace kr::core
