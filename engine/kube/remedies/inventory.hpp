// What was loaded, arranged to answer one question: which objects have to do with the one that a finding blames?
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/remedies/patch.hpp"

namespace kr::kube {

class Inventory {
 public:
  // `objects` are those of the manifests, and then those of each file that an event applies.
  Inventory(Cluster cluster, std::vector<Object> objects);

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  // The object as it is at the start, and as each event has it. None for what is made up.
  [[nodiscard]] std::vector<Spot> versions(const Origin& object) const;
  // Every version of each.
  [[nodiscard]] std::vector<Spot> of_kind(std::string_view kind) const;
  [[nodiscard]] std::vector<const Workload*> workloads(const Origin& object) const;
  // The pod template of one version, after defaulting.
  [[nodiscard]] PodTemplate pod(const Spot& pod_template) const;

  [[nodiscard]] std::vector<Origin> budgets_over(const Origin& workload) const;
  [[nodiscard]] std::vector<Origin> workloads_under(const Origin& budget) const;
  // The other workloads that a pod term of either, or a host port, ties it to.
  [[nodiscard]] std::vector<Origin> neighbours(const Origin& workload) const;
  // The workloads that want a resource of a node that it wants too, and that has too little for them all.
  [[nodiscard]] std::vector<Origin> rivals(const Origin& workload) const;
  // Those that its name or its selector allows.
  [[nodiscard]] std::vector<const Node*> nodes_for(const PodTemplate& pod) const;
  // The node's own taints and those that events give it, if they keep pods off or evict them.
  [[nodiscard]] std::vector<Taint> taints_of(const Node& node) const;
  [[nodiscard]] std::vector<Taint> taints_against(const PodTemplate& pod, const Node& node, const Origin& owner) const;
  // Where the node's manifest has these taints.
  [[nodiscard]] std::vector<Spot> spots_of(const Node& node, const std::vector<Taint>& taints) const;

 private:
  Cluster cluster_;
  std::vector<Object> objects_;
  std::set<std::vector<size_t>> rivalries_;  // Each lists workloads, by index.
};

// Each is missing if the object has no such thing.
Spot pod_template_in(const Spot& object);
Spot job_spec_in(const Spot& object);
std::vector<Spot> containers_in(const Spot& pod_spec);

// A kuberace/* annotation, from the first of the object and its templates that has it.
Spot conduct_annotation(const Spot& object, const char* key);

constexpr const char* kSafeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict";

}  // namespace kr::kube
