// From what a slice or Z3 has found to advice for steering the whole cluster there.
#pragma once

#include "driver/slices/searcher.hpp"
#include "driver/slices/whole.hpp"
#include "runs/steer/aim.hpp"

namespace kr::slices {

constexpr const char* kSchedule = "scheduler.schedule";

steer::Aim aim_at(const Suspicion& suspicion, const Slice& slice, const kube::Members& family, const Whole& whole);

// With none twice.
std::vector<std::int64_t> first_then(std::vector<std::int64_t> first, const std::vector<std::int64_t>& rest);
// Those that have the family's pods, then those that can get some, and then the rest.
std::vector<std::int64_t> nodes_for(const kube::Members& family, const kube::Cluster& cluster);
std::vector<std::int64_t> slots_of(const std::vector<size_t>& workloads, const Whole& whole);
std::map<std::string, std::vector<std::int64_t>> focus_on(const kube::Members& family, const Whole& whole);

// A slice's shortest run has its fault at the very start. This one lets all the pods come up, as a change waits for.
steer::Aim with_changes_first(steer::Aim aim);

// The other pods take their places first, and those of the workload come last. It names no property.
steer::Aim aim_at(const placement::Placement& placement, size_t workload, const Whole& whole);

}  // namespace kr::slices
