#include "kube/history/question.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "kube/history/nodes.hpp"
#include "kube/history/owners.hpp"
#include "kube/history/pods.hpp"
#include "kube/objects/faults.hpp"
#include "kube/objects/pods/admission.hpp"
#include "kube/objects/workloads/workloads.hpp"
#include "kube/tables/tables.hpp"

namespace kr::kube::history {
namespace {

// A scenario may have them for `check`, but on the command line they could only be meant for this.
void refuse_scope_options(const Settings& settings) {
  for (const auto& [name, setting] : settings) {
    const bool is_scope = name == "max_replicas" || name == "max_restarts" || name == "pods_per_job" ||
                          name == "jobs_per_cronjob" || (name == "detailed_pods" && setting.text != "true");
    if (is_scope && !setting.span.file)
      refuse("unusable-option", fmt::format("conform cannot take --set {}: the history decides that", name));
  }
}

// The history says how many pods and Jobs there are, so nothing is capped.
Cluster read_uncapped(Recipe& recipe, const History& history, size_t spare, Notes& notes) {
  Scope& scope = recipe.choices.scope;
  scope.max_replicas = std::numeric_limits<std::int32_t>::max();
  scope.pods_per_job = kMostSlots;
  scope.jobs_per_cronjob = slots_for_cron_jobs(history, read_objects(recipe.manifests), spare);
  scope.jobs_per_cronjob_is_set = true;
  recipe.choices.starts_settled = false;  // A real user may have acted at any moment.
  Cluster cluster = read_cluster(recipe.manifests, recipe.choices, notes);
  // They would only repeat the history's edits, as things that can happen at any moment.
  std::erase_if(notes.assumptions, [](const std::string& each) { return each.ends_with(" once, at any moment."); });
  // A history shows delays, so this keeps the access modes that can only delay a pod.
  recipe.choices.settings.emplace("reaction_time", Setting{"unbounded"});
  lay_out(cluster, recipe, notes);
  check_node_count(cluster.nodes.size());
  for (App& app : cluster.apps) {
    // A history cannot tell an HPA's scaling from a user's.
    if (history.has(app.origin.kind)) app.hpa.reset();
  }
  for (Workload& workload : cluster.workloads) {
    if (workload.of_app && workload.present.empty()) workload.of_app->starting_replicas = 0;
  }
  return cluster;
}

void require_own_objects(const History& history, const Cast& cast, const Cluster& cluster) {
  if (!history.has("Pod"))
    refuse("missing-history", "the history has no Pods, so nothing that is modelled happens in it", {},
           "add the history of Pods");
  const auto is_written = [&](const Life& life) {
    return std::ranges::any_of(cluster.workloads,
                               [&](const Workload& each) { return is_made_from(life.front(), each.origin); });
  };
  if (!cast.pods.empty() || std::ranges::any_of(history.lives, is_written)) return;
  const Origin& written = cluster.workloads.front().origin;
  refuse("foreign-history", "this history is of other objects: none of its pods comes from the manifests", {},
         fmt::format("the manifests have {} {}, and the history has Pod {}; a manifest with no namespace is taken to "
                     "be in default",
                     written.kind, qualified_name(written),
                     qualified_name(history.of("Pod").front()->front().object.origin)));
}

void describe_gaps(const History& history, const Cast& cast, const Cluster& cluster, Notes& notes) {
  std::set<std::string> unwatched;
  const auto need = [&](const std::string& kind) {
    if (!history.has(kind)) unwatched.insert(kind);
  };
  need("Node");
  for (const Workload& workload : cluster.workloads) need(workload.origin.kind);
  if (!cluster.budgets.empty()) need("PodDisruptionBudget");
  if (!unwatched.empty()) {
    notes.assumptions.push_back(fmt::format("There is no history of these kinds, so no user has changed them: {}.",
                                            join({unwatched.begin(), unwatched.end()})));
  }
  if (const size_t abandoned = cast.pods.size() - std::ranges::count(cast.pods, nullptr, &Role::abandoned);
      abandoned > 0) {
    notes.assumptions.push_back(fmt::format(
        "To free their slots, the oldest {} of those that stay terminating to the end are taken to go.", abandoned));
  }
  if (cast.strangers > 0) {
    notes.assumptions.push_back(
        fmt::format("Pods that do not come from the manifests take no room: there {} {} on nodes.",
                    cast.strangers == 1 ? "is" : "are", cast.strangers));
  }
}

}  // namespace

Question pose(Recipe recipe, const History& history, size_t spare) {
  if (!recipe.base.has_manifests) refuse("nothing-to-check", "conform needs manifests, and there are only .kr models");
  refuse_scope_options(recipe.base.settings);
  Subject subject = recipe.base;
  Notes notes{.assumptions = {"Only the order of events counts: any lag, wait or deadline can be of any length."},
              .ignored = subject.ignored};
  take_real_nodes(history, recipe);
  const std::vector<UserEdit> edits = take_edits(history, recipe);
  Cluster cluster = read_uncapped(recipe, history, spare, notes);
  const Cast cast = cast_roles(history, edits, spare, cluster);
  require_own_objects(history, cast, cluster);
  describe_gaps(history, cast, cluster, notes);

  Script script(cluster);
  observe_edits(edits, cluster, history, script);
  const NodeStart start = observe_nodes(history, cluster, script, notes);
  observe_jobs(history, cast, cluster, script);
  observe_replica_sets(history, cast, cluster, script);
  const PodSummary pods = observe_pods(history, cast, cluster, script);
  if (pods.changes == 0) {
    refuse("nothing-to-check",
           "nothing that is modelled happens in this history: no controller makes or changes a pod of the manifests");
  }
  for (size_t event = 0; event < cluster.events.size(); ++event) {
    script.follow(event_cell(event, "applied"));
    script.follow(event_cell(event, "marked"));
  }

  Inputs& inputs = subject.more_inputs;
  inputs["absent_at_start"] = tables::set_of(start.absent);
  inputs["marked_at_start"] = tables::set_of(start.marked);
  inputs["bound_by_others"] = tables::set_of(pods.bound_by_others);
  if (cluster.kubelet) subject.settings.merge(cluster.kubelet->settings);
  allow_sysctls(subject.settings, cluster);
  subject.cluster = std::make_shared<const Cluster>(cluster);
  subject.may_be_sliced = false;
  subject.models.insert(subject.models.begin(), {"models/history.kr", true});
  if (cluster.autoscaler) subject.settings.merge(cluster.autoscaler->settings);
  subject.settings["detailed_pods"] = {"true"};
  subject.settings.emplace("detailed_owners", Setting{"true"});
  subject.settings["max_restarts"] = {std::to_string(pods.most_restarts + 1)};
  subject.assumptions = std::move(notes.assumptions);
  subject.ignored = std::move(notes.ignored);
  subject.warnings = std::move(notes.warnings);

  auto [observations, indices] = script.finish();
  const size_t without_reuse = std::ranges::lower_bound(indices, cast.first_reuse) - indices.begin();
  return {std::move(subject), std::move(observations), script.events_used(), without_reuse};
}

}  // namespace kr::kube::history
