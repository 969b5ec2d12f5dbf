// What the manifests say to the controllers that a cluster may or may not have. models/policies.kr is its mirror.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "base/data.hpp"
#include "kube/objects/pods/pod_terms.hpp"
#include "kube/objects/quantity.hpp"

namespace kr::kube {

struct Amount {
  std::int64_t value = 0;
  bool percent = false;
};

struct ScalingRules {
  bool disabled = false;
  Millis window = 0;
};

struct Hpa {
  Origin origin;
  std::int64_t min_replicas = 1;
  std::int64_t max_replicas = 1;
  std::optional<std::int64_t> cpu_target{};  // In millicores for each pod.
  bool is_blind = false;
  bool is_contested = false;  // By a second HPA, whose range does not meet that of the first.
  ScalingRules up{};
  ScalingRules down{};
};

struct WarmUp {
  std::int64_t cpu = 0;
  Millis time = 0;
};

// In the order of `Scorer` in models/policies.kr.
constexpr std::array<const char*, 6> kScorePlugins{"TaintToleration",   "NodeAffinity",
                                                   "PodTopologySpread", "InterPodAffinity",
                                                   "NodeResourcesFit",  "NodeResourcesBalancedAllocation"};

// Of a scheduler's profile.
struct Scoring {
  std::array<std::int64_t, kScorePlugins.size()> weights{3, 2, 2, 2, 1, 1};
  bool packs = false;  // MostAllocated
};

// What only the scheduler's scores go by. A weight below 0 is that of an anti-affinity.
struct Preferences {
  std::vector<std::pair<Term, std::int64_t>> for_nodes{};
  std::vector<std::pair<PodTerm, std::int64_t>> for_pods{};
  std::vector<Spread> spread{};
  bool spread_is_default = false;
  Scoring scoring{};
};

// The pods that one of the descheduler's plugins may evict.
struct EvictionFilter {
  // These are the plugin's own.
  Term selector{};
  std::set<std::string> included_namespaces{};  // Empty for all.
  std::set<std::string> excluded_namespaces{};
  std::set<std::string> excluded_owners{};
  std::int64_t number_of_nodes = 0;

  // These are the DefaultEvictor's. A pod's annotation overrides the first eight.
  Term evictor_selector{};
  std::int64_t priority_below = std::numeric_limits<std::int64_t>::max();
  bool takes_local_storage = false;
  bool takes_daemons = false;
  bool spares_claims = false;
  bool spares_the_unwilling = false;  // noEvictionPolicy: Mandatory
  bool needs_a_budget = false;
  std::int64_t min_replicas = 0;
  std::set<std::string> unselected_namespaces{};
  bool node_fit = false;
  Term fit_nodes{};
};

// In the order of `Plugin` in models/policies.kr.
constexpr std::array<const char*, 6> kDeschedulerPlugins{"RemoveDuplicates",
                                                         "LowNodeUtilization",
                                                         "RemovePodsViolatingTopologySpreadConstraint",
                                                         "RemovePodsViolatingInterPodAntiAffinity",
                                                         "RemovePodsViolatingNodeTaints",
                                                         "HighNodeUtilization"};

struct Descheduler {
  Origin origin;
  Millis interval = 300'000;  // Unbounded if it runs once.
  Term nodes{};
  std::optional<Millis> grace_period{};
  std::optional<std::int64_t> most_in_a_run{};
  std::optional<std::int64_t> most_from_a_node{};
  std::optional<std::int64_t> most_from_a_namespace{};
  std::map<std::string, EvictionFilter> plugins{};
  std::map<std::string, std::int64_t> thresholds{};
  std::map<std::string, std::int64_t> target_thresholds{};
  std::map<std::string, std::int64_t> packing_thresholds{};
  bool enforces_hard_spread = true;
  bool enforces_soft_spread = false;
  bool balance_node_fit = true;
};

// Both bounds apply.
struct NodeBudget {
  std::int64_t nodes = std::numeric_limits<std::int32_t>::max();
  std::int64_t percent = 100;
};

struct NodePool {
  Origin origin;
  bool is_v1 = true;
  bool is_ready = true;
  Term requirements{};  // Its template's labels among them.
  std::vector<Taint> taints{};
  bool removes_empty = true;
  bool removes_underused = true;
  Millis consolidate_after = 0;
  NodeBudget empty_budget{};
  NodeBudget underused_budget{};
  Millis expire_after = kUnbounded;
  Millis termination_grace_period = kUnbounded;
  std::optional<std::int64_t> most_nodes{};
  Resources limits{};   // Once it has its slots, only those that the pods can come near.
  Term of_its_class{};  // The labels that its NodeClass allows, if that is given.
  std::optional<std::int64_t> disk{};
};

}  // namespace kr::kube
