// Storage as the input gives it, and the claims that come of it. models/tables/volumes.kr mirrors the last two.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/pods/placement.hpp"

namespace kr::kube {

// From which nodes a volume that is made on demand can be used.
enum class Extent : std::uint8_t { Anywhere, Zone, Node };

struct StorageClass {
  std::string driver{};
  bool provisions = true;
  bool waits_for_pod = true;
  bool attaches = true;
  Extent extent = Extent::Zone;
  NodeSelector allowed{};
  bool may_be_full = false;  // A CSIStorageCapacity tells the scheduler how much is left of it.
  std::string guess{};       // Says which class it is, if its extent is only assumed.
};

struct Volume {
  std::string name;
  std::string class_name{};
  std::string driver{};
  std::set<std::string> modes{};
  std::int64_t size = 0;
  bool is_block = false;
  bool attaches = true;
  Labels labels{};
  NodeSelector nodes{};
  std::string reserved_for{};  // "namespace/name" of a claim.
  bool is_confined_by_labels_alone = false;
};

// A PersistentVolumeClaim, or a template for one.
struct ClaimRequest {
  Origin origin;
  std::optional<std::string> class_name{};
  std::set<std::string> modes{};
  std::int64_t size = 0;
  bool is_block = false;
  Term selector{};
  std::string volume_name{};
  std::string selected_node{};  // For which the scheduler has had its volume made.
  bool is_lost = false;
  std::string doubt{};
};

struct Storage {
  std::map<std::string, StorageClass> classes{};
  std::string default_class{};
  std::map<std::string, Volume> volumes{};
  std::map<std::string, ClaimRequest> claims{};                                // By "namespace/name", as is the next.
  std::multimap<std::string, size_t> deletions{};                              // Events.
  std::map<std::string, std::map<std::string, std::int64_t>> attach_limits{};  // By driver and node.

  [[nodiscard]] std::string class_of(const ClaimRequest& claim) const {
    return claim.class_name.value_or(default_class);
  }
  // False for a class that is not given.
  [[nodiscard]] bool waits_for_pod(const std::string& class_name) const {
    return classes.contains(class_name) && classes.at(class_name).waits_for_pod;
  }
};

struct Site {
  std::string name;
  NodeSelector nodes{};
  bool is_single = false;
};

enum class Access : std::uint8_t { Shared, OneNode, OnePod };

struct Claim {
  Origin origin;
  std::optional<size_t> site{};
  std::set<size_t> options{};
  bool waits_for_pod = true;
  Access access = Access::Shared;  // Unless that cannot hold a pod back for good.
  std::string attached_to{};
  std::string obstacle{};
  bool is_from_template = false;
  bool goes_when_scaled = false;
  bool goes_when_deleted = false;
  std::set<size_t> deleted_by{};
  // The rest is for finding its options once the nodes are known.
  std::optional<StorageClass> maker{};
  std::optional<std::int64_t> ordinal{};
  bool is_bound = false;  // Even if its volume is not in the input.
  std::string used_on{};  // The node of a dump's pod that has it.
  bool is_ephemeral = false;
  std::string attached_by{};       // A driver.
  bool is_beside_a_model = false;  // Which may read it, delete it and have it made anew.
  bool starts_gone = false;

  // Beyond where it ties its pods to, which the question of placement answers for.
  [[nodiscard]] bool is_followed() const {
    return is_beside_a_model || access != Access::Shared || !deleted_by.empty();
  }
  [[nodiscard]] bool may_be_made_again() const {
    return is_beside_a_model || (is_from_template && (goes_when_scaled || goes_when_deleted || !deleted_by.empty()));
  }
};

}  // namespace kr::kube
