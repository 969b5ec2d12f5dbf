// What the HTML report's script draws: nodes with their pods, and the steps of a run that change them.
// assets/report.js has the types.
#pragma once

#include "report/digest.hpp"
#include "report/json.hpp"

namespace kr::report {

// The cluster before any step, with each node's verdict. Null if there are no manifests.
Json map_json(const Chapter& chapter);

// Each step, whether the brief form keeps it, and what it does to the map.
Json run_json(const gate::Finding& finding);

}  // namespace kr::report
