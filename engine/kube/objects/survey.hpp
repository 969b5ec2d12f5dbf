// What must be known of the whole input before any one object can be read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/placement.hpp"

namespace kr::kube {

struct Object;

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

  [[nodiscard]] bool takes_daemon_sets_for_room() const { return has_autoscaler && !follows_daemon_sets; }

  // An object that comes again replaces the earlier one.
  void add(const std::vector<Object>& objects);
};

const Survey& empty_survey();

}  // namespace kr::kube
