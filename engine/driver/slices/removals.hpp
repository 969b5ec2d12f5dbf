// Which nodes the autoscaler or Karpenter can take away, and whose pods they or the descheduler can evict.
// models/slices/removals.kr answers each question.
#pragma once

#include "driver/placement/growth.hpp"
#include "driver/slices/examiner.hpp"

namespace kr::slices {

class Removals {
 public:
  // `grows`: nodes may be added. `is_anchored`: the pods that are expected to stay on their nodes do.
  Removals(Whole& whole, bool grows, bool is_anchored);

  [[nodiscard]] const placement::Turnover& turnover() const { return *turnover_; }
  [[nodiscard]] const std::vector<size_t>& takeable() const { return takeable_; }
  [[nodiscard]] bool takes_any_node() const { return !takeable_.empty(); }
  // Some node stays only because of its pods.
  [[nodiscard]] bool relies_on_anchors() const { return relies_on_anchors_; }
  [[nodiscard]] bool has_an_anchor(const kube::Members& family) const;

  // Whether the autoscaler or Karpenter may be left with no pod, if those of these workloads may find no node.
  [[nodiscard]] bool may_lose_the_scaler(const std::vector<size_t>& waiting) const;

  // With no shortage, and evictions that come to an end.
  [[nodiscard]] Surroundings around(const kube::Members& family) const;
  // For each of its workloads, one for each way in which a node of theirs can be removed.
  [[nodiscard]] std::vector<Race> races_of(const kube::Members& family) const;
  // Of nodes that have no pod.
  [[nodiscard]] std::vector<Race> idle_races() const;
  [[nodiscard]] std::vector<placement::Supply> supplies_for(size_t workload) const;

 private:
  [[nodiscard]] std::vector<size_t> takeable_nodes_of(size_t workload) const;
  [[nodiscard]] std::vector<Race> races_on(const std::vector<size_t>& nodes, size_t workload, Racer racer) const;

  Whole& whole_;
  const kube::Cluster& cluster_;
  std::shared_ptr<placement::Turnover> turnover_;
  std::vector<size_t> takeable_;  // At once, or when they have been struck. The likeliest are first.
  bool relies_on_anchors_ = false;
  bool may_leave_no_node_ = false;
};

}  // namespace kr::slices
