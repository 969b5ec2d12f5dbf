// How to read a trace that names no start. It was found in one part of a bundle, whose objects were numbered on their
// own, and whose replicas may have been capped. The file records neither.
#pragma once

#include <optional>
#include <vector>

#include "check/trace/saved.hpp"
#include "kube/scenario/subject.hpp"
#include "runs/replay/script.hpp"

namespace kr::cli {

constexpr const char* kReplicaCap = "max_replicas";

// Each numbering that the trace may have, the likeliest first. For any other trace, only the cluster's own.
std::vector<replay::Renumbering> numberings_of(const trace::Saved& saved, const kube::Subject& subject);

// The cap that was in force when it was found, unless the subject sets one of its own.
std::optional<Setting> replica_cap_of(const trace::Saved& saved, const kube::Subject& subject);

}  // namespace kr::cli
