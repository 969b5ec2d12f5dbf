// The rows of the table in candidates.cpp. Each gives the candidates that apply to one version of one object. Those
// with the same description are one candidate, so a description must not depend on the version without need.
#pragma once

#include "kube/remedies/candidates.hpp"

namespace kr::kube::usual {

struct Patient {
  const Inventory& inventory;
  Spot root;
  Spot pod_spec;
  PodTemplate pod;  // Empty for a budget.

  [[nodiscard]] const Origin& origin() const { return root.object().origin; }
};

using Candidates = std::vector<Candidate>;

// placement_remedies.cpp
Candidates tolerate_taints(const Patient& patient);
Candidates tolerate_for_good(const Patient& patient);
Candidates narrow_tolerations(const Patient& patient);
Candidates unpin(const Patient& patient);
Candidates drop_node_selector(const Patient& patient);
Candidates drop_node_affinity(const Patient& patient);
Candidates prefer_pod_terms(const Patient& patient);
Candidates soften_spread(const Patient& patient);
Candidates drop_host_ports(const Patient& patient);

// capacity_remedies.cpp
Candidates lower_requests(const Patient& patient);
Candidates fewer_replicas(const Patient& patient);
Candidates one_more_replica(const Patient& patient);

// controller_remedies.cpp
Candidates loosen_budget(const Patient& patient);
Candidates evict_unhealthy_pods(const Patient& patient);
Candidates drop_overlapping_budget(const Patient& patient);
Candidates make_room_for_rollout(const Patient& patient);
Candidates start_pods_together(const Patient& patient);
Candidates count_ignored_failures(const Patient& patient);
Candidates wait_for_failed_pods(const Patient& patient);
Candidates add_job_deadline(const Patient& patient);
Candidates replace_stuck_jobs(const Patient& patient);
Candidates change_starting_deadline(const Patient& patient);
Candidates keep_from_autoscaler(const Patient& patient);

}  // namespace kr::kube::usual
