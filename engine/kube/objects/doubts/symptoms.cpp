#include "kube/objects/doubts/symptoms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/label_index.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/scalers/placement_policies.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/workloads/apps.hpp"
#include "kube/objects/workloads/budgets.hpp"

namespace kr::kube {
namespace {

// A quota or a webhook that the dump leaves out shows only in this way.
void note_refused_pods(const Object& app, Notes& notes) {
  for (const Field& condition : app.root["status"]["conditions"].items()) {
    if (condition["type"].text() != "ReplicaFailure" || condition["status"].text() != "True") continue;
    notes.influences.push_back({remark_on(app.origin, "its status says that the API server refuses its pods"),
                                {app.origin},
                                Sway::Hinders,
                                {app.origin}});
  }
}

// An HPA averages over all the pods that its target's selector matches, whoever owns them.
void note_foreign_metrics(const Object& app, const Origin& hpa, const Cluster& cluster, const LabelIndex& labels,
                          Notes& notes) {
  if (app.group != "apps") return;
  const LabelSelector selector{read_label_selector(app.root["spec"]["selector"]), std::set{app.origin.name_space}};
  for (const size_t index : labels.candidates(selector)) {
    const Workload& other = cluster.workloads[index];
    if (is_same_name(other.origin, app.origin) || !other.of_app || !matches(selector, other)) continue;
    const std::string remark =
        fmt::format("it also measures the pods of {} {}, which is not modelled", other.origin.kind, other.origin.name);
    notes.influences.push_back({remark_on(hpa, remark), {hpa}, Sway::Hinders, {app.origin}});
    return;
  }
}

// An operator makes pods from its custom resource, and a budget that is given for them can block an eviction.
void note_unseen_pods(const Origin& custom, const std::vector<Origin>& idle_budgets, Notes& notes) {
  const auto budget = std::ranges::find(idle_budgets, custom.name_space, &Origin::name_space);
  if (budget == idle_budgets.end()) return;
  const std::string remark =
      fmt::format("it may make the pods that budget {} is for, which is not modelled", budget->name);
  notes.influences.push_back({remark_on(custom, remark), {custom}, Sway::Hinders, {custom}, {}, true});
}

// One from a dump has its pods beside it.
bool may_make_unseen_pods(const Object& object) {
  return !is_built_in(object.group) && !cannot_change_a_verdict(object) && !object.root["metadata"]["uid"] &&
         !is_node_pool(object) && !is_placement_policy(object);
}

}  // namespace

void note_symptoms(const std::vector<Object>& objects, const Survey& survey, const Cluster& cluster, Notes& notes) {
  const LabelIndex labels(cluster.workloads);
  std::map<Identity, Origin> hpas;
  for (const App& app : cluster.apps) {
    if (app.hpa) hpas.emplace(identity_of(app.origin), app.hpa->origin);
  }
  const bool evicts = survey.has_autoscaler || has_controller_over_all(cluster) ||
                      std::ranges::count(cluster.events, EventKind::Drains, &ClusterEvent::kind) > 0;
  const std::vector<Origin> idle = evicts ? idle_budgets(cluster) : std::vector<Origin>();
  for (const Object& object : objects) {
    if (app_kind(object)) {
      note_refused_pods(object, notes);
      if (const auto hpa = hpas.find(identity_of(object.origin)); hpa != hpas.end())
        note_foreign_metrics(object, hpa->second, cluster, labels, notes);
    } else if (evicts && !survey.models_custom_resources && may_make_unseen_pods(object)) {
      note_unseen_pods(object.origin, idle, notes);
    }
  }
}

}  // namespace kr::kube
