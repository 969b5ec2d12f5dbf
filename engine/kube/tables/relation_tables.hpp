// Selectors, topologies and host ports, resolved into the sets of workloads and nodes that models/cluster.kr declares.
#pragma once

#include <string>
#include <vector>

#include "kube/objects/label_index.hpp"

namespace kr::kube {

class RelationTables {
 public:
  explicit RelationTables(const Cluster& cluster);

  [[nodiscard]] size_t topology_count() const { return keys_.size(); }
  [[nodiscard]] Data topologies() const;
  [[nodiscard]] Data matches(const LabelSelector& selector) const;
  [[nodiscard]] Data terms(const std::vector<PodTerm>& terms) const;
  [[nodiscard]] Data term(const PodTerm& term) const;
  // With `needs_every_key`, a node counts for one constraint only if it has the keys of them all.
  [[nodiscard]] Data spread(const std::vector<Spread>& constraints, const NodeSelector& selector,
                            bool needs_every_key) const;
  [[nodiscard]] Data shares_a_port(const PodTemplate& pod) const;
  [[nodiscard]] Data port_taken(const PodTemplate& pod) const;

 private:
  [[nodiscard]] Data topology_of(const PodTerm& term) const;

  const Cluster& cluster_;
  LabelIndex labels_;
  std::vector<std::string> keys_;  // Sorted. A lone empty one fills the place.
};

}  // namespace kr::kube
