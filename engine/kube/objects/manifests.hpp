// From documents to a whole cluster.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/events.hpp"
#include "kube/objects/object.hpp"
#include "kube/objects/scope.hpp"

namespace kr::kube {

// What the scenario and the command line decide.
struct Choices {
  std::optional<std::int64_t> kubernetes;
  std::optional<std::int64_t> autoscaler;
  Settings settings;
  std::vector<Fault> faults;
  std::vector<Event> events;
  bool has_models = false;     // The user's own, which may have controllers.
  std::vector<Field> nodes{};  // The documents of --nodes FILE. The caller adds their Nodes to the cluster.
  Scope scope{};
  bool records_all = false;  // Even what nothing in the library reads.
  bool starts_settled = false;
  bool models_custom_resources = false;
  bool follows_daemon_sets = false;  // Even beside an autoscaler, where they could do with only taking room.
  std::optional<std::string> name_space{};
  std::vector<Setting> acceptances{};  // --ignore
  bool is_self_contained = false;
  bool follows_services = false;
  bool pre_stop_sleep_is_set = false;
  std::int64_t min_service_replicas = 0;
  std::int64_t spare_replicas = 0;
  bool has_model_files = false;  // The prompt counts as a model in `has_models`, but creates nothing.

  [[nodiscard]] std::string usual_namespace() const { return name_space.value_or(kDefaultNamespace); }
};

inline bool is_set_to(const Settings& settings, const std::string& name, std::string_view text) {
  return settings.contains(name) && settings.at(name).text == text;
}

// The cluster has at least one workload, if only to fill the place, and as yet no slots, groups or made-up nodes.
// Throws InputError.
Cluster read_cluster(const std::vector<Field>& documents, const Choices& choices, Notes& notes);
Cluster read_cluster(const std::vector<Object>& objects, const Choices& choices, Notes& notes);

[[noreturn]] void refuse_nothing_to_check(std::string_view reason, const Notes& notes);

}  // namespace kr::kube
