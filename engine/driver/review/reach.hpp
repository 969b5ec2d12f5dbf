// What a change to manifests can affect.
#pragma once

#include "driver/review/reviewer.hpp"

namespace kr::review {

// The workloads, of either side, that are altered themselves, or of which the model is told anything else than before.
// Any other can be affected only by being hindered. Nothing if they could be any.
std::optional<Names> reach_of(const std::vector<Alteration>& alterations, const kube::Subject& before,
                              const kube::Subject& after);

bool are_alike_to_the_model(const kube::Subject& before, const kube::Subject& after);

// Those that are likeliest to be behind the finding, in order.
std::vector<Alteration> alterations_behind(const std::string& property, const trace::Timeline& run,
                                           const std::vector<Alteration>& alterations, const kube::Cluster& before,
                                           const kube::Cluster& after);

// The Services that a workload of that name is behind.
std::vector<Origin> services_over(const Origin& workload, const kube::Cluster& cluster);

}  // namespace kr::review
