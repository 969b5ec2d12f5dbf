#pragma once

#include "kube/subject.hpp"

namespace kr::kube {

// The subject as it would be with a .kr file among the targets. Such a file may speak of any pod and any workload, so
// no steps are merged and nothing is checked apart. Throws InputError.
Subject load_for_own_model(const Request& request, const Files& files);

}  // namespace kr::kube
