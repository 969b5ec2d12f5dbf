// The sets of nodes to which a pod's volumes can confine it. The question of placement is asked for each.
#pragma once

#include "driver/placement/question.hpp"
#include "kube/objects/cluster.hpp"

namespace kr::slices {

class Homes {
 public:
  explicit Homes(const kube::Cluster& cluster);

  [[nodiscard]] bool confine(size_t workload) const;

  // Whether a pod may have to wait for a volume that is made with no regard to it.
  [[nodiscard]] bool may_be_awaited(size_t workload) const;

  // Whether `is_safe` is true of the question for each home. With `is_placed_once`, none of its pods is ever replaced.
  bool all_pass(const placement::Question& question, bool is_placed_once,
                const std::function<bool(const placement::Question&)>& is_safe) const;

 private:
  using Sets = std::set<placement::NodeSet>;

  [[nodiscard]] Sets places_for(size_t index, bool is_placed_once) const;
  [[nodiscard]] bool may_go_without(const kube::Claim& claim) const;
  [[nodiscard]] Sets homes_of(const std::vector<size_t>& claims, const placement::NodeSet& usable,
                              bool is_placed_once) const;
  [[nodiscard]] std::vector<placement::Crowd> split_by_home(const placement::Question& question,
                                                            const std::map<std::int64_t, Sets>& by_ordinal) const;

  const kube::Cluster& cluster_;
  std::vector<placement::NodeSet> sites_;
  std::vector<std::int64_t> users_;  // By claim: how many pods can have it.
};

}  // namespace kr::slices
