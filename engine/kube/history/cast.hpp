// Which of the model's objects plays each real pod, Job and ReplicaSet.
#pragma once

#include "kube/history/edits.hpp"
#include "kube/history/seating.hpp"

namespace kr::kube::history {

struct Role {
  const Life* life;
  size_t workload;
  size_t slot = 0;       // The rest is of a pod.
  bool present = false;  // It is in the manifests, with its status.
  // If set, it stays terminating to the end, and is taken to be gone after this event so that its slot is free.
  const WatchEvent* abandoned = nullptr;
};

struct Cast {
  std::vector<Role> pods{};
  std::vector<Role> jobs{};
  std::vector<Role> replica_sets{};  // Of Deployments.
  size_t first_reuse = kNever;
  size_t strangers = 0;  // Pods that are on a node, and of no workload in the manifests.
};

// It has finished, or only a finalizer keeps it.
bool pod_is_over(const WatchEvent& pod);
bool job_is_over(const WatchEvent& job);

size_t slots_for_cron_jobs(const History& history, const std::vector<Object>& written, size_t spare);

// Gives the cluster its pod slots. Throws InputError.
Cast cast_roles(const History& history, const std::vector<UserEdit>& edits, size_t spare, Cluster& cluster);

}  // namespace kr::kube::history
