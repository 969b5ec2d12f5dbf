// The rows of the table in candidates.cpp. Each gives the candidates that apply to one version of one object. Those
// with the same description are one candidate, so a description must not depend on the version without need.
#pragma once

#include "kube/remedies/candidates.hpp"

namespace kr::kube::usual {

constexpr std::int64_t kMebibyte = std::int64_t{1} << 20;

struct Patient {
  const Inventory& inventory;
  Spot root;
  Spot pod_spec;
  PodTemplate pod;  // Empty for a budget.
  Millis routing_lag = 0;

  [[nodiscard]] const Origin& origin() const { return root.object().origin; }
  // Those of every version, as admission and the other objects leave them.
  [[nodiscard]] std::vector<const Workload*> workloads() const { return inventory.workloads(origin()); }
  [[nodiscard]] bool is_scalable() const;
  [[nodiscard]] std::int64_t replicas() const { return root["spec"]["replicas"]->integer().value_or(1); }
  // Whether it ever has pods of more than one template.
  [[nodiscard]] bool rolls_out() const;
};

using Candidates = std::vector<Candidate>;

// A diagnosis that has no usual remedy.
inline Candidate pointing_at(std::vector<Spot> fields) { return {"", {}, std::move(fields)}; }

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
Candidates spread_each_revision(const Patient& patient);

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
Candidates give_up_local_volumes(const Patient& patient);
// For pods that cannot have something, which `because` shows, at the same time.
Candidates take_turns(const Patient& patient, const std::vector<Spot>& because);

// allowance_remedies.cpp
Candidates fit_limit_ranges(const Patient& patient);
Candidates state_amounts(const Patient& patient);
Candidates raise_quotas(const Patient& patient);

// security_remedies.cpp
Candidates meet_security_level(const Patient& patient);

// webhook_remedies.cpp
Candidates get_past_webhooks(const Patient& patient);

// dependency_remedies.cpp
Candidates supply_referents(const Patient& patient);
Candidates run_needs_first(const Patient& patient);

// conduct_remedies.cpp
Candidates outlast_slow_start(const Patient& patient);
Candidates probe_known_ports(const Patient& patient);
Candidates make_sidecar(const Patient& patient);
Candidates gather_quorum(const Patient& patient);
Candidates hand_over_lock(const Patient& patient);
Candidates extend_progress_deadline(const Patient& patient);

// volume_remedies.cpp
Candidates hand_over_volumes(const Patient& patient);
Candidates bind_after_scheduling(const Patient& patient);
Candidates add_nodes_near_volumes(const Patient& patient);

// service_remedies.cpp
Candidates delay_sigterm(const Patient& patient);
Candidates keep_an_endpoint(const Patient& patient);
// Each is empty if the workload has no need of it.
Patch second_replica(const Inventory& inventory, const Origin& workload);
Patch budget_for_one(const Inventory& inventory, const Origin& workload);

}  // namespace kr::kube::usual
