// What must be known of the whole input before any one object can be read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/pods/placement.hpp"
#include "kube/objects/quantity.hpp"

namespace kr::kube {

struct Object;

using Identity = std::tuple<std::string, std::string, std::string>;  // Kind, namespace and name.

inline Identity identity_of(const Origin& origin) { return {origin.kind, origin.name_space, origin.name}; }

// One entry of a LimitRange.
struct Limit {
  Origin origin;
  std::string type;
  Resources least;
  Resources most;
  Resources default_limits;
  Resources default_requests;
  Resources ratios{};  // In thousandths.
};

struct SecurityLevel {
  Origin origin;  // Of the Namespace.
  std::string name;
  std::optional<std::int64_t> version{};
};

// When an object of a release with hooks or waves is there.
struct Turn {
  std::string release;
  std::int64_t rank = 0;                  // Of its stage.
  bool is_awaited = false;                // By the later stages.
  std::optional<std::int64_t> gone_by{};  // The rank of the first stage that lacks it again.
  bool goes_with_the_sync = false;        // Argo CD deletes it once every stage has succeeded.
};

struct Survey {
  std::map<std::string, Labels> namespaces{};  // Every one that has pods, with or without a Namespace.
  std::set<std::string> declared_namespaces{};
  std::map<std::string, std::int64_t> priority_classes{};
  std::set<std::string> patient_classes{};  // They never preempt.
  std::string default_class{};
  std::optional<std::set<std::string>> node_label_keys{};  // Nothing if no Node is given.
  bool has_autoscaler = false;
  bool follows_daemon_sets = false;      // Even beside an autoscaler.
  bool models_custom_resources = false;  // A model of the user's answers for them.
  bool has_edits = false;                // An event or an HPA changes some object.
  std::string usual_namespace{};
  std::vector<Setting> acceptances{};  // --ignore
  bool has_models = false;
  bool needs_preferences = false;  // For the scheduler's scores, or a descheduler.

  bool is_self_contained = false;
  bool helm_waits = false;
  bool unready_endpoints_matter = false;  // Requests are followed, or a fault or a bad image can keep a pod unready.
  std::int64_t min_service_replicas = 0;
  std::map<Identity, Field> referents{};  // What a pod can refer to.

  // As they stand for the objects that are being read, which an event may change. The first two are by namespace.
  std::map<std::string, std::vector<Limit>> limit_ranges{};
  std::map<std::string, SecurityLevel> security_levels{};
  std::map<Identity, Turn> turns{};

  [[nodiscard]] bool takes_daemon_sets_for_room() const { return has_autoscaler && !follows_daemon_sets; }

  // An object that comes again replaces the earlier one.
  void add(const std::vector<Object>& objects);
  // Puts their LimitRanges and Pod Security levels in force. Throws InputError.
  void enforce(const std::vector<Object>& objects);
};

const Survey& empty_survey();

inline bool is_built_in_priority_class(const std::string& name) {
  return name == "system-cluster-critical" || name == "system-node-critical";
}

}  // namespace kr::kube
