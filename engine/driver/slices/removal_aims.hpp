// In a slice a pod is simply evicted. In the whole cluster, a controller has to be brought to do that.
#pragma once

#include "driver/slices/aims.hpp"

namespace kr::slices {

// With the library's own steps in place of those of models/slices/remover.kr: an aim for each way of evicting.
std::vector<steer::Aim> with_real_removals(const steer::Aim& aim, const kube::Members& family,
                                           const placement::Turnover& turnover, const Whole& whole);

// In a race the pod simply comes. In the whole cluster its owner has to make it, perhaps for one that is evicted from
// another node; and all that this stirs up has to be over before the race begins.
std::vector<steer::Aim> with_a_real_newcomer(const steer::Aim& aim, const kube::Members& family, const Whole& whole);

// The drain that such an aim has refused first evicts a pod of another family, or of the same, and is then given up.
steer::Aim with_an_eviction_in_vain(steer::Aim aim, const kube::Members& refused, const kube::Members& evicted,
                                    const Whole& whole);

// The autoscaler chooses one of those nodes while it is being drained. The drain then spends the budget of one of the
// workloads, so that the autoscaler calls the removal off, and the pods come back.
std::vector<steer::Aim> aims_at_a_lifted_cordon(const std::vector<size_t>& nodes, const std::vector<size_t>& guarded,
                                                const Whole& whole);

}  // namespace kr::slices
