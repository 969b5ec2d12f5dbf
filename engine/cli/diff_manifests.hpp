// `kuberace diff` of manifests, with no question given.
#pragma once

#include "cli/supervisor.hpp"
#include "driver/review/reviewer.hpp"

namespace kr::cli {

// Whether both sides are manifests alone, and neither they nor the options choose an event, a fault or a library.
bool asks_no_question(const Arguments& before, const Arguments& after, kube::DocumentCache& documents);

Exit diff_manifests(const Arguments& before, const Arguments& after, review::Workshop& workshop,
                    Supervisor& supervisor);

}  // namespace kr::cli
