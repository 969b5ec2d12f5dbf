// What ties a pod to other pods, or keeps it away from them: affinity, anti-affinity, spread and host ports.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "kube/objects/pods/placement.hpp"

namespace kr::kube {

struct LabelSelector {
  std::optional<Term> requirements{};                 // Nothing selects no pod, and an empty term every pod.
  std::optional<std::set<std::string>> namespaces{};  // Nothing for every namespace.

  [[nodiscard]] bool selects(const std::string& name_space, const Labels& labels) const {
    const auto is_met = [&](const Requirement& requirement) {
      const auto label = labels.find(requirement.key);
      return requirement.accepts(label == labels.end() ? std::nullopt : std::optional(label->second));
    };
    return requirements && (!namespaces || namespaces->contains(name_space)) &&
           std::ranges::all_of(*requirements, is_met);
  }
};

struct PodTerm {
  std::string topology_key;
  LabelSelector selector{};
};

struct Spread {
  PodTerm term;
  std::int64_t max_skew = 1;
  std::int64_t min_domains = 1;
  bool honours_affinity = true;
  bool honours_taints = false;
};

struct HostPort {
  std::int64_t port = 0;
  std::string protocol{};
  std::string address{};  // Empty for every address.

  [[nodiscard]] bool conflicts_with(const HostPort& other) const {
    return port == other.port && protocol == other.protocol &&
           (address.empty() || other.address.empty() || address == other.address);
  }
};

}  // namespace kr::kube
