#pragma once

#include "driver/exact/programs.hpp"

namespace evaluate_test {

inline kr::syntax::Program program_of(const kr::kube::Subject& subject, const kr::Files& files) {
  return kr::driver::Programs(files).parse(subject);
}

}  // namespace evaluate_test
