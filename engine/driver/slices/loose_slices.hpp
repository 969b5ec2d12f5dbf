// Slices that need no survey, and so stand for the whole whatever values some parameters take.
#pragma once

#include "core/family.hpp"
#include "driver/exact/programs.hpp"

namespace kr::slices {

struct Pieces {
  std::vector<core::Family> models{};
  std::vector<std::string> properties{};  // What they answer for. Empty for the defaults.
  bool may_fail_alone = false;            // What fails in one need not in the whole.
};

// For a question about routes, the life of each pod behind a Service. Where no pod can be in another's way, a slice of
// each family. Beside an autoscaler or Karpenter, the races for a node, unless the subject asks about something else.
// Otherwise there are none. They refer to the subject.
Pieces loose_slices(driver::Programs& programs, const kube::Subject& subject, const std::vector<std::string>& varied);

}  // namespace kr::slices
