// Nodes, and the groups in which they come and go. models/tables/nodes.kr is their mirror.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/pods/placement.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {

struct Node {
  std::string name;
  Origin origin{};
  Labels labels{};
  std::vector<Taint> taints{};
  bool cordoned = false;
  Resources allocatable{};
  std::set<std::string> pressures{};  // The types of its conditions, such as DiskPressure.
  bool control_plane = false;
  bool scale_down_disabled = false;
  bool spare = false;
  size_t group = 0;
  std::optional<size_t> pool{};
  bool do_not_disrupt = false;
  bool lost = false;
  std::optional<size_t> zone{};  // Under the fault zone-loss.
};

struct Group {
  std::string name;
  bool declared = false;
  std::int64_t min_size = 0;
  std::int64_t max_size = 0;
  Span span{};  // Of the --nodes flag.
  std::string
      label_value{};  // Its name in that flag. Unlike `name`, it may be from the environment, and is never shown.
  bool is_unmanaged = false;  // It stands for the nodes that are in no group.
};

struct Autoscaler {
  std::int64_t release = kDefaultRelease;
  Origin origin{};  // Empty without a Deployment.
  Settings settings{};
  std::optional<Span> dynamic_delay{};
  std::vector<Group> declared_groups{};
  bool discovers_groups = false;
  bool has_no_groups = false;              // Its cloud provider manages only those that a flag names, and none does.
  bool has_empty_groups = false;           // It may know of groups of which no Node is given.
  std::set<std::string> passing_taints{};  // By key. It expects a new node to be without them.
};

}  // namespace kr::kube
