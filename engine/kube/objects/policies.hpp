// What the manifests say to the controllers that a cluster may or may not have. models/policies.kr is its mirror.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "base/data.hpp"
#include "kube/objects/pod_terms.hpp"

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
  ScalingRules up{};
  ScalingRules down{};
};

struct WarmUp {
  std::int64_t cpu = 0;
  Millis time = 0;
};

// What only the scheduler's scores go by. A weight below 0 is that of an anti-affinity.
struct Preferences {
  std::vector<std::pair<Term, std::int64_t>> for_nodes{};
  std::vector<std::pair<PodTerm, std::int64_t>> for_pods{};
  std::vector<Spread> spread{};
  bool spread_is_default = false;
};

// The pods that one of the descheduler's plugins may evict.
struct EvictionFilter {
  std::vector<Term> selectors{};
  std::set<std::string> included_namespaces{};  // Empty for all.
  std::set<std::string> excluded_namespaces{};
  std::set<std::string> excluded_owners{};
  std::int64_t priority_below = std::numeric_limits<std::int64_t>::max();
  bool takes_local_storage = false;
  bool takes_daemons = false;
  bool node_fit = false;
};

// In the order of `Plugin` in models/policies.kr.
constexpr std::array<const char*, 5> kDeschedulerPlugins{
    "RemoveDuplicates", "LowNodeUtilization", "RemovePodsViolatingTopologySpreadConstraint",
    "RemovePodsViolatingInterPodAntiAffinity", "RemovePodsViolatingNodeTaints"};

struct Descheduler {
  Origin origin;
  std::optional<std::int64_t> most_in_a_run{};
  std::optional<std::int64_t> most_from_a_node{};
  std::optional<std::int64_t> most_from_a_namespace{};
  std::map<std::string, EvictionFilter> plugins{};
  std::map<std::string, std::int64_t> thresholds{};
  std::map<std::string, std::int64_t> target_thresholds{};
  bool enforces_hard_spread = true;
  bool enforces_soft_spread = false;
  bool balance_node_fit = true;
};

struct NodePool {
  Origin origin;
  bool is_v1 = true;
  Term requirements{};  // Its template's labels among them.
  std::vector<Taint> taints{};
  bool removes_empty = true;
  bool removes_underused = true;
  Millis consolidate_after = 0;
  Amount budget{};
};

}  // namespace kr::kube
