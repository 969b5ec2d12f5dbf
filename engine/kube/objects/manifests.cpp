#include "kube/objects/manifests.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/doubts/outsiders.hpp"
#include "kube/objects/doubts/symptoms.hpp"
#include "kube/objects/faults.hpp"
#include "kube/objects/fixtures.hpp"
#include "kube/objects/guards/guards.hpp"
#include "kube/objects/nodes/kubelet.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/pods/conduct.hpp"
#include "kube/objects/pods/images.hpp"
#include "kube/objects/pods/preferences.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/repeats.hpp"
#include "kube/objects/scalers/autoscaler.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/scalers/placement_policies.hpp"
#include "kube/objects/scalers/scaler_pods.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/validation/validation.hpp"
#include "kube/objects/workloads/apps.hpp"
#include "kube/objects/workloads/budgets.hpp"
#include "kube/objects/workloads/daemons.hpp"
#include "kube/objects/workloads/dumps.hpp"
#include "kube/objects/workloads/hpas.hpp"
#include "kube/objects/workloads/live_pods.hpp"
#include "kube/objects/workloads/stages.hpp"
#include "kube/objects/workloads/template_annotation.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

void add_autoscaler(const Reading& reading, const Choices& choices, Cluster& cluster) {
  if (reading.object.root["spec"]["replicas"].integer() == 0) {
    reading.ignore_object("this autoscaler has no replicas");
  } else if (cluster.autoscaler) {
    const Origin& first = cluster.autoscaler->origin;
    reading.doubt(reading.object.root.span(),
                  fmt::format("a second autoscaler, beside the one at {}:{}, is not modelled", first.file, first.line));
  } else {
    cluster.autoscaler = read_autoscaler(autoscaler_container(reading.object), choices.autoscaler, reading);
  }
}

void add_kubelet(const Reading& reading, Cluster& cluster) {
  if (cluster.kubelet) {
    const Origin& first = cluster.kubelet->origin;
    refuse("duplicate-object", fmt::format("there is already a KubeletConfiguration at {}:{}", first.file, first.line),
           reading.object.root.span(), "every node has the same configuration, so check one at a time");
  }
  cluster.kubelet = {reading.object.origin, read_kubelet_settings(reading)};
}

// False if it is of no kind that is modelled.
bool add_object(const Reading& reading, const Owners& owners, const Choices& choices, AppReader& apps,
                Cluster& cluster) {
  const Object& object = reading.object;
  if (is_workload(object)) {
    add_workload(reading, owners, cluster);
  } else if (object.is("", "Node")) {
    cluster.nodes.push_back(read_node(reading));
  } else if (is_autoscaler(object)) {
    add_autoscaler(reading, choices, cluster);
    if (has_live_pods(object, owners)) apps.add(reading, owners);
  } else if (object.is("apps", "DaemonSet") && reading.survey.takes_daemon_sets_for_room()) {
    add_daemon_set_as_room(reading, cluster);
  } else if (app_kind(object)) {
    apps.add(reading, owners);
  } else if (is_budget(object)) {
    add_budget(reading, cluster);
  } else if (is_guard(object)) {
    return add_guard(reading, nullptr, cluster) || !object.is("", "Service");
  } else if (const std::optional<Object> configuration = kubelet_configuration(object)) {
    add_kubelet({*configuration, reading.kubernetes, reading.notes}, cluster);
  } else if (is_node_pool(object)) {
    add_node_pool(reading, cluster);
  } else if (is_custom_resource(reading)) {
    add_custom_resource(reading, cluster);
  } else {
    return false;
  }
  return true;
}

// A CronJob leaves its Jobs to be read on their own, and so does a DaemonSet that is no app its pods.
bool accounts_for_dependents(const Object& owner, const Survey& survey) {
  return !owner.is("batch", "CronJob") && !(owner.is("apps", "DaemonSet") && survey.takes_daemon_sets_for_room());
}

// --nodes FILE, which is reported on when its Nodes are taken.
std::vector<Node> further_nodes(const std::vector<Object>& objects, std::int64_t kubernetes) {
  Notes unheard;
  std::vector<Node> nodes;
  nodes.reserve(objects.size());
  for (const Object& object : objects) nodes.push_back(read_node({object, kubernetes, unheard}));
  return nodes;
}

bool edits_an_object(const Event& event) { return event.kind != EventKind::Drains && event.kind != EventKind::Taints; }

bool has_broken_daemon_set(const Cluster& cluster, const Settings& settings) {
  std::vector<Workload> daemon_sets;
  for (const Daemon& daemon : cluster.daemons) {
    if (daemon.origin.kind == "DaemonSet") daemon_sets.push_back({daemon.origin, daemon.pod});
  }
  Notes unheard;
  mark_images(daemon_sets, settings, unheard);
  return std::ranges::any_of(daemon_sets, is_broken);
}

Survey survey_for(const Choices& choices, bool follows_daemon_sets) {
  return {.has_autoscaler = choices.autoscaler.has_value(),
          .follows_daemon_sets = follows_daemon_sets,
          .models_custom_resources = choices.models_custom_resources,
          .has_edits = std::ranges::any_of(choices.events, edits_an_object),
          .usual_namespace = choices.usual_namespace(),
          .acceptances = choices.acceptances,
          .has_models = choices.has_models,
          .needs_preferences = choices.settings.contains("scheduler_scores"),
          .is_self_contained = choices.is_self_contained,
          .helm_waits = is_set_to(choices.settings, "helm_wait", "true"),
          .unready_endpoints_matter =
              is_set_to(choices.settings, "follows_endpoints", "true") || choices.settings.contains("unready_images") ||
              choices.settings.contains("missing_images") || std::ranges::any_of(choices.faults, &Fault::allowed),
          .min_service_replicas = choices.min_service_replicas};
}

// A dump shows what has been installed, and a template is for the user's own controller to make objects from.
Plan plan_of_install(const std::vector<Object>& objects, const Owners& owners, bool helm_waits) {
  const auto is_installed = [&](const Object& object) {
    return object.is_stamped() || !owners.dependents_of(object).empty() || template_count(object) > 0;
  };
  return plan_for(
      objects, [](const Object&) { return false; }, is_installed, helm_waits);
}

// Pods are the bulk of a dump, and those who need all objects need none.
std::vector<Object> with_those_of_events(const std::vector<Object>& objects, const Choices& choices) {
  std::vector<Object> all;
  std::ranges::copy_if(objects, std::back_inserter(all), [](const Object& object) { return !object.is("", "Pod"); });
  for (const Event& event : choices.events)
    std::ranges::move(read_objects(event.documents, choices.usual_namespace()), std::back_inserter(all));
  return all;
}

// False if it has taken DaemonSets for room, and they turn out to be more than that.
bool add_objects_and_events(const std::vector<Object>& objects, const Choices& choices, bool follows_daemon_sets,
                            Cluster& cluster, Notes& notes) {
  Survey survey = survey_for(choices, follows_daemon_sets);
  for (const Event& event : choices.events) survey.add(read_objects(event.documents, survey.usual_namespace));
  std::vector<Object> node_objects = read_objects(choices.nodes);
  std::erase_if(node_objects, [](const Object& object) { return !object.is("", "Node"); });
  for (const Object& node : node_objects) validate({node, cluster.kubernetes, notes});
  survey.add(node_objects);
  survey.add(objects);
  for (const Object& object : objects) validate({object, cluster.kubernetes, notes, {}, survey});
  survey.enforce(objects);
  const std::vector<Object> all = with_those_of_events(objects, choices);
  cluster.storage = read_storage(all, cluster.kubernetes, survey, notes);
  Owners owners;
  owners.add(objects);
  const Plan plan = plan_of_install(objects, owners, survey.helm_waits);
  survey.turns = plan.turns;
  for (const Object* hook : never_applied(plan)) {
    if (const std::optional<Identity> referent = referent_given_by(*hook)) survey.referents.erase(*referent);
  }
  Adoptions adoptions;
  AppReader apps(cluster, adoptions);
  OtherKinds others;
  std::vector<const Object*> hpas;
  Releases releases(cluster, notes);
  releases.install(plan, [&](const Object& object, std::optional<size_t> stage) {
    const Reading reading{object, cluster.kubernetes, notes, stage, survey};
    const Object* owner = owners.owner_of(object);
    if (owner != nullptr && accounts_for_dependents(*owner, survey)) return;
    note_outside_owner(reading, owners);
    if (const Field spec = object.root["spec"]; object.is("batch", "Job") && spec["manualSelector"].boolean())
      adoptions.add_owner(object, read_label_selector(spec["selector"]).value_or(Term{}));
    const size_t workloads = cluster.workloads.size();
    if (is_hpa(object)) {
      hpas.push_back(&object);
    } else if (!is_placement_policy(object) && !add_object(reading, owners, choices, apps, cluster)) {
      others.add(reading);
    }
    if (cluster.workloads.size() == workloads && accounts_for_dependents(object, survey))
      ignore_dependents(reading, owners);
  });
  others.report(notes);
  refuse_idle_templates(objects, choices.has_model_files, cluster);
  // An HPA decides whether an event changes its target, which an event may also be what brings.
  const auto attaches = [&](const Object* hpa) { return attach_hpa({*hpa, cluster.kubernetes, notes}, cluster); };
  std::erase_if(hpas, attaches);
  apply_events(choices.events, objects, survey, apps, releases, cluster, notes);
  std::erase_if(hpas, attaches);
  for (const Object* hpa : hpas) report_missing_target({*hpa, cluster.kubernetes, notes}, cluster);
  adoptions.report(cluster, notes);
  add_placement_policies(objects, survey, cluster, notes);
  take_pods_as_they_are(objects, owners, survey, cluster, notes);
  note_symptoms(objects, survey, cluster, notes);
  const std::vector<Node> nodes =
      cluster.nodes.empty() ? further_nodes(node_objects, cluster.kubernetes) : cluster.nodes;
  if (survey.takes_daemon_sets_for_room() &&
      (!daemon_sets_only_take_room(nodes, cluster) || has_broken_daemon_set(cluster, choices.settings)))
    return false;
  set_room_aside(nodes, cluster, notes);
  link_needs(all, cluster, notes);
  link_guards(all, survey, cluster, notes);
  return true;
}

}  // namespace

Cluster read_cluster(const std::vector<Field>& documents, const Choices& choices, Notes& notes) {
  const std::int64_t kubernetes = choices.kubernetes.value_or(kDefaultRelease);
  std::vector<Object> objects = read_applied_objects(documents, choices.usual_namespace(), kubernetes, notes);
  for (const Event& event : choices.events) {
    if (event.prunes) take_fixtures_from(read_objects(event.documents, choices.usual_namespace()), objects, notes);
  }
  return read_cluster(objects, choices, notes);
}

Cluster read_cluster(const std::vector<Object>& objects, const Choices& choices, Notes& notes) {
  Cluster cluster{.kubernetes = choices.kubernetes.value_or(kDefaultRelease),
                  .pods_per_job = choices.scope.pods_per_job,
                  .jobs_per_cronjob = choices.scope.jobs_per_cronjob,
                  .jobs_per_cronjob_is_set = choices.scope.jobs_per_cronjob_is_set,
                  .has_own_model = choices.records_all,
                  .starts_settled = choices.starts_settled,
                  .faults = choices.faults,
                  .follows_services = choices.follows_services,
                  .pre_stop_sleep_is_set = choices.pre_stop_sleep_is_set};
  if (const std::pair before{cluster, notes};
      !add_objects_and_events(objects, choices, choices.follows_daemon_sets, cluster, notes)) {
    std::tie(cluster, notes) = before;
    add_objects_and_events(objects, choices, true, cluster, notes);
  }
  if (cluster.workloads.empty() && choices.has_model_files)
    cluster.workloads.push_back({.pod = {.restart_policy = "Always"}});
  if (cluster.workloads.empty()) {
    refuse_nothing_to_check(cluster.daemons.empty() ? "the input has no workload that is modelled"
                                                    : "the only pods modelled are DaemonSet or mirror pods",
                            notes);
  }

  if (!cluster.autoscaler && choices.autoscaler) cluster.autoscaler = Autoscaler{*choices.autoscaler};
  if (cluster.autoscaler && cluster.autoscaler->dynamic_delay && !choices.settings.contains("delay")) {
    notes.assumptions.push_back(printable(
        fmt::format("The autoscaler's dynamic delay ({}) can be as short as its node cache is quick, so delay is 0s.",
                    place(*cluster.autoscaler->dynamic_delay))));
  }
  cluster.overloads = choices.settings.contains("overload_threshold");
  settle_preferences(choices.settings, cluster);
  check_faults(cluster, choices.has_models);
  mark_images(cluster.workloads, choices.settings, notes);
  describe_unready_pods(cluster.workloads, notes);
  warn_of_idle_budgets(cluster, notes);
  describe_assumed_objects(notes);
  notes.assumptions.push_back(describe_faults(cluster.faults));
  return cluster;
}

void refuse_nothing_to_check(std::string_view reason, const Notes& notes) {
  constexpr size_t kMostListed = 20;
  std::vector<std::string> listed = notes.ignored;
  for (const Influence& influence : notes.influences) listed.push_back(influence.remark);
  if (listed.size() > kMostListed) {
    listed[kMostListed] = fmt::format("and {} more", listed.size() - kMostListed);
    listed.resize(kMostListed + 1);
  }
  refuse("nothing-to-check", fmt::format("nothing to check: {}", reason), {},
         listed.empty() ? "" : "these were ignored: " + join(listed, "; "));
}

}  // namespace kr::kube
