#pragma once

#include "driver/checker.hpp"

namespace kr::redesign {

// One side of a diff of models, once it has been checked.
struct Side {
  const kube::Subject& subject;
  const Files& files;
  driver::Checker& checker;
  const check::Options& options;
  const check::Result& result;
};

}  // namespace kr::redesign
