// The reference models as plain syntax trees, and one more. Their answers are known without the plain checker.
#pragma once

#include "plain/model.hpp"

namespace plain {

enum class Fix { None, Recheck, Barrier };

Model scale_down(Number nodes, Number pods, Fix fix);

struct TaintDelay {
  Number delay = 5;
  Number scheduler_lag = 1;
  Number bind_latency = 2;
  Number autoscaler_lag = 1;
  Number nodes = 1;
  Number pods = 1;
};

Model taint_delay(const TaintDelay& settings);

enum class Registry { Down, Flaky, Up };

Model stuck_pull(Registry registry, bool count_pull_failures);

// In seconds.
Model crash_loop(Number initial, Number cap);

// Two workers share a lock. If taking it is only weakly fair, one of them can starve. Up to renaming that run looks
// like one in which they take turns.
Model shared_lock(bool strong);

}  // namespace plain
