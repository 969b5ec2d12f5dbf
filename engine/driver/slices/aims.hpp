// From what a slice or Z3 has found to advice for steering the whole cluster there.
#pragma once

#include "driver/slices/searcher.hpp"
#include "driver/slices/whole.hpp"
#include "runs/steer/aim.hpp"

namespace kr::slices {

steer::Aim aim_at(const Suspicion& suspicion, const Slice& slice, const kube::Members& family, const Whole& whole);

// A slice's shortest run has its fault at the very start. This one lets all the pods come up, as a change waits for.
steer::Aim with_changes_first(steer::Aim aim);

// The other pods take their places first, and those of the workload come last. It names no property.
steer::Aim aim_at(const placement::Placement& placement, size_t workload, const Whole& whole);

// A pod of each family shares a node that the autoscaler drains, and then one of `causes` takes its course.
std::vector<steer::Aim> aims_at_giving_up(std::vector<steer::Aim> causes, const kube::Members& refused,
                                          const kube::Members& evicted, const placement::Turnover& turnover,
                                          const Whole& whole);

}  // namespace kr::slices
