// Which claims each pod has, and which of the given volumes each can have. sites.hpp adds what takes the nodes to know.
#pragma once

#include <functional>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// With `follows_all`, even an access mode that can only delay a pod is followed.
void gather_claims(bool is_self_contained, bool follows_all, Cluster& cluster, Notes& notes);

struct ClaimDoubt {
  size_t claim = 0;
  std::string what{};  // That is not modelled.
  Sway sway = Sway::Hinders;
};

// Each falls on the workloads that have its claim.
void doubt_claims(const std::vector<ClaimDoubt>& doubts, const Cluster& cluster, Notes& notes);

// Of the workload's pod with that ordinal, or of any of its pods if they have none.
std::vector<size_t> claims_of(const Workload& workload, std::int64_t ordinal);
// Of all its pods.
std::vector<size_t> all_claims_of(const Workload& workload);

// Replaces each reference to a claim by what `visit` makes of it, or drops it.
void renumber_claims(Workload& workload, const std::function<std::optional<size_t>(size_t)>& visit);

// Whether its pods can be kept waiting by a volume that is attached to another node.
bool can_meet_its_volume_elsewhere(const Cluster& cluster, const Workload& workload);

}  // namespace kr::kube
