// Whether the removal of nodes and the eviction of pods come to an end.
//
// A drain ends with a node fewer, unless it is given up. So they do if in the end no drain is given up and no node is
// ordered. placement/growth.hpp has the argument for the second.
#pragma once

#include "driver/slices/shortages.hpp"

namespace kr::slices {

// Marks the families whose evictions may be endless, and gives the survey its rulings and its account. Returns the
// workloads whose pods are sure to get a node in the end. Throws Stopped.
std::set<size_t> settle(const std::vector<kube::Members>& families, const Removals& removals, Shortages& shortages,
                        Whole& whole, Examiner& examiner, Survey& survey);

}  // namespace kr::slices
