// The fields of an Indexed Job: its limits for each index, and its successPolicy.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/workloads/workload_specs.hpp"

namespace kr::kube {

// Needs the Job's completions, and may change the default of its backoffLimit.
void read_indexing(const Field& spec, const Reading& reading, Job& job);

}  // namespace kr::kube
