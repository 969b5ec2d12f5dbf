// Two of the reference models as plain syntax trees. Their answers are known from other checkers.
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

}  // namespace plain
