// Services, and the quotas and webhooks that can refuse a pod. models/tables/guards.kr is their mirror.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/data.hpp"
#include "kube/objects/pods/pod_terms.hpp"

namespace kr::kube {

// One entry of a ResourceQuota's spec.hard.
struct Quota {
  Origin origin;
  std::string resource{};
  std::int64_t hard = 0;
  std::int64_t used = 0;  // As a dump has it.
  Term scopes{};          // Of labels that are named after them.
  std::optional<size_t> applied_by{};
  std::set<size_t> deleted_by{};
  std::map<size_t, std::int64_t> costs{};  // Of one pod, by workload.
  std::set<size_t> unstated{};             // Workloads whose pods do not say how much they take.
};

struct Service {
  Origin origin;
  LabelSelector selector{};
  std::set<std::string> port_names{};  // These two are its targetPorts.
  std::set<std::int64_t> port_numbers{};
  bool is_headless = false;
  bool publishes_unready_pods = false;
  std::optional<size_t> applied_by{};
  std::set<size_t> deleted_by{};
};

// One that is asked before a pod is made, and fails closed.
struct Webhook {
  Origin origin;
  std::string name{};
  LabelSelector covers{};
  Service backend{};
  bool is_live = false;
  bool has_conditions = false;
  std::optional<size_t> applied_by{};
  std::set<size_t> deleted_by{};
};

}  // namespace kr::kube
