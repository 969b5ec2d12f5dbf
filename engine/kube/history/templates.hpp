// Which of an owner's templates a real pod, Job or ReplicaSet was made from.
#pragma once

#include "kube/history/edits.hpp"

namespace kr::kube::history {

// Refuses an object whose pod or pod template lacks an image of the workload.
void require_images(const WatchEvent& event, const Field& pod, const Workload& workload);

// Asked in the history's order.
class Templates {
 public:
  Templates(const Cluster& cluster, const std::vector<UserEdit>& edits) : cluster_(cluster), edits_(edits) {}

  // `pod` is the object's pod or pod template, and `slot` that of a CronJob's Job. Nothing if the owner is not in the
  // manifests. Throws InputError if it has no such template.
  std::optional<size_t> workload_of(const WatchEvent& event, const Origin& owner, const Field& pod, size_t slot = 0);
  // For a Job or a bare Pod, which is its own template.
  [[nodiscard]] std::optional<size_t> workload_named(const WatchEvent& event) const;

 private:
  // The last moment up to `index` at which it became its owner's template, from 1. 0 if it has yet to.
  [[nodiscard]] size_t current_since(size_t workload, size_t index) const;

  const Cluster& cluster_;
  const std::vector<UserEdit>& edits_;
  std::map<size_t, std::string> hashes_;  // By workload.
};

}  // namespace kr::kube::history
