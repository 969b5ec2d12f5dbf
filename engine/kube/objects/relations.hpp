// What the workloads, nodes and events of a cluster can have to do with each other.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "kube/objects/cluster.hpp"

namespace kr::kube {

// Nothing for a Job or a bare Pod.
const App* app_of(const Cluster& cluster, const Workload& workload);
bool is_daemon_set(const Cluster& cluster, const Workload& workload);
bool has_daemon_set(const Cluster& cluster);
// The indices of its workloads, oldest first.
std::vector<size_t> templates_of(const Cluster& cluster, size_t app);
// At the start, after any event, or by its HPA.
std::int64_t most_replicas(const App& app);
// At the start, with its HPA at the minimum.
std::int64_t fewest_replicas(const App& app);

// As the Deployment controller rounds them, for so many replicas. 0 unless the strategy is RollingUpdate.
std::int64_t surge_of(const Template& rollout, std::int64_t replicas);
std::int64_t unavailable_of(const Template& rollout, std::int64_t replicas);
std::int64_t rounded_up(const Amount& amount, std::int64_t replicas);
// Its pods may never become Ready.
bool is_broken(const Workload& workload);

bool matches(const LabelSelector& selector, const Workload& workload);
// Its template, or a pod that has labels of its own.
bool matches_any_pod(const LabelSelector& selector, const Workload& workload);
// Affinity, anti-affinity and spread alike.
std::vector<const PodTerm*> terms_of(const PodTemplate& pod);
std::set<std::string> topology_keys(const Cluster& cluster);
bool ports_clash(const PodTemplate& a, const PodTemplate& b);
// The keys of the domains that pods of `a` and `b` cannot share. A host port counts as the hostname.
std::set<std::string> keys_kept_apart(const Workload& a, const Workload& b);

bool tolerates(const PodTemplate& pod, const Taint& taint);
bool is_evicted_by(const PodTemplate& pod, const Taint& taint);
bool drives_out(const Node& node, const PodTemplate& pod);
// Whether one of its pods could ever be there: a cordon, or a taint that Kubernetes may lift, does not rule it out.
bool can_reach(const Workload& workload, const Node& node);
// Whether a new pod passes the filters that do not depend on other pods, at the start.
bool is_open_to(const Workload& workload, const Node& node);

// Nothing if it is not allowed.
const Fault* allowed_fault(const Cluster& cluster, std::string_view name);
bool concerns_nodes(const ClusterEvent& event);
bool is_named_by_an_event(const Cluster& cluster, const std::string& node_name);
// How often a node or a zone can be lost or go silent. A fault without a count is taken for `if_endless`.
std::int64_t node_failures(const Cluster& cluster, std::int64_t if_endless);

// How many nodes events and faults can put out of use. A fault without a count is taken for one.
std::int64_t nodes_taken(const Cluster& cluster);

// An autoscaler, Karpenter, a descheduler or overload: each acts on one workload because of another.
bool has_controller_over_all(const Cluster& cluster);

}  // namespace kr::kube
