// A Job's podFailurePolicy, reduced to what it can answer to each way of failing that the library tells apart.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Refuses what the API server would. With no rules, every failure counts.
Responses read_responses(const std::vector<Field>& rules, const Field& job_spec, const Reading& reading);

}  // namespace kr::kube
