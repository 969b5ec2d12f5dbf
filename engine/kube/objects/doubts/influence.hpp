// Input that bears on workloads and is not modelled. No pass may rest on it, unless the user accepts the risk.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/pods/pod_terms.hpp"

namespace kr::kube {

// Which violations it could prevent. None of them can prevent a run that ends in one, as it may act too late.
enum class Sway : std::uint8_t {
  Hinders,   // None: it can only add trouble.
  Places,    // It has a say in where a pod goes or what it requests, so a pod that finds no node might find one.
  Rewrites,  // It can change the workload, and so end anything that would last for ever.
};

// As it is read, when the workloads are not yet known.
struct Influence {
  std::string remark;  // With its file and line.
  // What --ignore must name: any one of these. The first is suggested.
  std::vector<Origin> causes;
  Sway sway = Sway::Hinders;
  std::vector<Origin> targets{};  // Workloads, or their pods, budgets or HPAs.
  std::vector<LabelSelector> selectors{};
  bool reaches_unmodelled_targets = false;
  // The labels of the pods that it makes. They bear on whatever selects them, or competes with them for given Nodes.
  std::optional<Labels> makes_pods{};
};

struct Doubt {
  std::string remark;
  std::string way_out;  // "accept that with --ignore LimitRange/sizes"
  Sway sway = Sway::Hinders;
  std::vector<Origin> workloads{};
};

}  // namespace kr::kube
