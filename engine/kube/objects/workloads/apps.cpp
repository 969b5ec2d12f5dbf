#include "kube/objects/workloads/apps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/validation/immutable_fields.hpp"
#include "kube/objects/workloads/daemons.hpp"
#include "kube/objects/workloads/strategy.hpp"
#include "kube/objects/workloads/template_annotation.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

Term read_app_selector(const Object& object) {
  const Field field = object.root["spec"]["selector"];
  const Field labels = object.root["spec"]["template"]["metadata"]["labels"];
  const bool is_plain = object.origin.kind == "ReplicationController";
  if ((is_plain || object.api_version.ends_with("/v1beta1")) && field.empty() && !labels.empty()) {
    return requiring(read_labels(labels));
  }
  Term selector =
      is_plain ? requiring(read_labels(field.required())) : read_label_selector(field.required()).value_or(Term{});
  if (selector.empty()) field.fail("bad-value", "must not be empty");
  if (!meets_all(selector, read_labels(labels))) field.fail("bad-value", "does not match " + labels.path());
  return selector;
}

// The nearest that a Pod gives to the template that it came from: without what is particular to that one pod.
PodTemplate template_of_pod(const Reading& reading, const Field& latest) {
  PodTemplate pod = read_pod_template(reading.object.root, reading);
  pod.labels.erase("statefulset.kubernetes.io/pod-name");
  pod.labels.erase("apps.kubernetes.io/pod-index");
  if (latest["spec"]["nodeName"].empty()) pod.node_name.clear();
  if (controller_of(reading.object.root["metadata"])["kind"].text() == "DaemonSet") {
    pod.selector = read_node_selector(latest["spec"]);
  }
  return pod;
}

void report_app_fields(AppKind kind, const Reading& reading) {
  const Field spec = reading.object.root["spec"];
  std::vector<std::string> known{"minReadySeconds", "revisionHistoryLimit", "selector", "template"};
  if (kind == AppKind::DaemonSet) {
    known.insert(known.end(), {"templateGeneration", "updateStrategy"});
  } else {
    known.emplace_back("replicas");
  }
  if (kind == AppKind::Deployment) known.insert(known.end(), {"paused", "progressDeadlineSeconds", "strategy"});
  if (kind == AppKind::StatefulSet) {
    known.insert(known.end(), {"ordinals", "persistentVolumeClaimRetentionPolicy", "podManagementPolicy", "serviceName",
                               "updateStrategy", "volumeClaimTemplates"});
  }
  reading.ignore_all_but(spec, known);
}

std::int64_t read_first_ordinal(const Reading& reading) {
  const Field start = reading.object.root["spec"]["ordinals"]["start"];
  const std::int64_t first = start.integer().value_or(0);
  return first > 0 && reading.honours(start, release(1, 27)) ? first : 0;
}

// Nothing if it is ignored. It has no template and no replicas yet.
std::optional<App> read_app(const Reading& reading) {
  const Object& object = reading.object;
  object.require_name();
  const Field spec = object.root["spec"].required();
  if (is_being_deleted(reading)) return {};
  std::ignore = read_app_selector(object);
  const AppKind kind = app_kind(object).value_or(AppKind::Deployment);
  report_app_fields(kind, reading);
  return App{.origin = object.origin,
             .kind = kind,
             .ordered = kind == AppKind::StatefulSet &&
                        spec["podManagementPolicy"].one_of({"OrderedReady", "Parallel"}) != "Parallel",
             .first_ordinal = kind == AppKind::StatefulSet ? read_first_ordinal(reading) : 0};
}

std::optional<std::int64_t> written_replicas(AppKind kind, const Object& object) {
  if (kind == AppKind::DaemonSet) return {};
  return object.root["spec"]["replicas"].integer();
}

std::int64_t usual_replicas(AppKind kind) { return kind == AppKind::DaemonSet ? 0 : 1; }

// A dump has replicas whoever set them, and only its annotation tells what was applied.
bool was_applied_with_replicas(const Object& app) {
  const Field metadata = app.root["metadata"];
  if (!metadata["uid"] && !metadata["resourceVersion"]) return static_cast<bool>(app.root["spec"]["replicas"]);
  const std::string applied = metadata["annotations"]["kubectl.kubernetes.io/last-applied-configuration"].text();
  return applied.find("\"replicas\":") != std::string::npos;
}

// As it is once the events so far have happened, in their order.
App after_changes(App app) {
  for (const Change& change : app.changes) {
    if (change.workload || change.deletes) app.workload = change.workload;
    app.replicas = change.replicas.value_or(app.replicas);
  }
  return app;
}

bool alters(const Change& change, const App& app) {
  return change.deletes || app.is_template || (change.workload && change.workload != app.workload) ||
         change.replicas.value_or(app.replicas) != app.replicas || (change.replicas && app.hpa);
}

}  // namespace

std::optional<AppKind> app_kind(const Object& object) {
  if (object.is("apps", "Deployment")) return AppKind::Deployment;
  if (object.is("apps", "ReplicaSet") || object.is("", "ReplicationController")) return AppKind::ReplicaSet;
  if (object.is("apps", "StatefulSet")) return AppKind::StatefulSet;
  if (object.is("apps", "DaemonSet")) return AppKind::DaemonSet;
  return {};
}

void doubt_merged_fields(const Object& before, const Reading& reading) {
  const Field annotation = before.root["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"];
  const std::optional<Object> applied = object_held_in({annotation}, before.group, before.origin.kind);
  if (!applied) return;
  for (const char* key :
       {"nodeSelector", "affinity", "tolerations", "topologySpreadConstraints", "priorityClassName"}) {
    const auto in = [&](const Object& object) { return object.root["spec"]["template"]["spec"][key]; };
    if (in(before).empty() || in(before).same_as(in(*applied)) || in(before).same_as(in(reading.object))) continue;
    reading.doubt(
        reading.object.root["spec"].key_span(),
        fmt::format("its {} has been changed since it was last applied, and kubectl's merge is not modelled", key), {},
        Sway::Places);
  }
}

size_t AppReader::add_template(size_t app, const Revision& revision, const Template& strategy, const Reading& reading) {
  const AppKind kind = cluster_.apps[app].kind;
  const Origin& origin = reading.object.origin;
  const size_t index = cluster_.workloads.size();
  const std::string hash = revision.hash.empty() ? with_suffix(origin.name, std::to_string(index)) : revision.hash;
  Labels added;
  if (kind == AppKind::Deployment) added["pod-template-hash"] = hash;
  if (kind == AppKind::StatefulSet || kind == AppKind::DaemonSet) added["controller-revision-hash"] = hash;

  const Reading source = reading.of(*revision.source);
  const bool is_pod = source.object.is("", "Pod");
  const Field pod = is_pod ? source.object.root : source.object.root["spec"]["template"].required();
  Workload workload{.origin = origin,
                    .pod = is_pod ? template_of_pod(source, reading.object.root["spec"]["template"])
                                  : read_lasting_pod(pod, source, added),
                    .owner_kind = kind == AppKind::Deployment ? "ReplicaSet" : origin.kind,
                    .owner_name = origin.name,
                    .of_app = strategy};
  workload.is_template = cluster_.apps[app].is_template;
  workload.of_app->app = app;
  workload.of_app->starting_replicas = revision.replicas;
  if (kind == AppKind::DaemonSet) add_daemon_tolerations(workload.pod, pod["spec"]["hostNetwork"].boolean());
  read_claim_templates(reading, workload.pod);
  add_present_pods(revision.pods, reading, workload);
  cluster_.workloads.push_back(std::move(workload));
  if (!is_pod) written_[index] = pod;
  return index;
}

void AppReader::add(const Reading& reading, const Owners& owners) {
  std::optional<App> app = read_app(reading);
  if (!app) return;
  const Origin& origin = reading.object.origin;
  app->replicas = written_replicas(app->kind, reading.object).value_or(usual_replicas(app->kind));
  app->installed_by = reading.applied_by;
  const size_t templates = template_count(reading.object);
  app->is_template = templates > 0;
  const size_t index = cluster_.apps.size();
  cluster_.apps.push_back(*app);
  applied_with_replicas_[index] = was_applied_with_replicas(reading.object);
  const Template strategy = read_strategy(app->kind, reading);
  const std::vector<Revision> revisions =
      app->is_template ? std::vector<Revision>{{&reading.object}} : revisions_of(*app, reading, owners);
  for (const Revision& revision : revisions) {
    cluster_.apps[index].workload = add_template(index, revision, strategy, reading);
  }
  if (app->is_template) ignore_dependents(reading, owners);
  for (size_t later = 1; later < templates; ++later) {
    Notes repeated;
    add_template(index, {&reading.object}, strategy,
                 {reading.object, reading.kubernetes, repeated, {}, reading.survey});
  }
  if (revisions.size() > 1) {
    reading.notes.assumptions.push_back(
        printable(fmt::format("{} {} ({}:{}) starts in the middle of a rollout, with {}.", origin.kind, origin.name,
                              origin.file, origin.line, counted(revisions.size() - 1, "older template"))));
  }
  adoptions_.add_owner(reading.object, read_app_selector(reading.object));
}

bool AppReader::apply(const Reading& reading, size_t event) {
  const Object& object = reading.object;
  const std::optional<App> read = read_app(reading);
  if (!read) return false;
  const auto is_same = [&](const App& app) {
    return !object.is_generated() && is_same_name(app.origin, object.origin);
  };
  const size_t index = std::ranges::find_if(cluster_.apps, is_same) - cluster_.apps.begin();
  if (index == cluster_.apps.size()) {
    cluster_.apps.push_back(*read);
    adoptions_.add_owner(object, read_app_selector(object));
  }
  const App before = after_changes(cluster_.apps[index]);
  const Field spec = object.root["spec"];
  if (read->ordered != before.ordered) refuse_update(object, spec["podManagementPolicy"], "cannot be changed");
  if (read->first_ordinal != before.first_ordinal) {
    reading.doubt(spec["ordinals"].span(), "a change of spec.ordinals.start is not modelled");
  }

  const Template strategy = read_strategy(read->kind, reading);
  Change change{.event = event, .replicas = written_replicas(read->kind, object)};
  // To apply a manifest without a field that the last one had clears that field, which then takes its default.
  const bool clears_replicas = std::exchange(applied_with_replicas_[index], change.replicas.has_value());
  if (!change.replicas && (!before.workload || clears_replicas)) change.replicas = usual_replicas(read->kind);
  for (const auto& [workload, pod] : written_) {
    const std::optional<Template>& earlier = cluster_.workloads[workload].of_app;
    if (!earlier || earlier->app != index || !is_same_template(pod, spec["template"])) continue;
    change.workload = workload;
    if (!is_same_strategy(*earlier, strategy)) {
      Notes aside;
      Reading{object, reading.kubernetes, aside}.doubt(
          spec.key_span(), "a new strategy, partition or pause is not modelled without a new template", {},
          Sway::Rewrites);
      strategy_doubts_.emplace(index, aside.influences.front());
      new_strategies_[event] = spec.key_span();
    }
  }
  if (!change.workload) change.workload = add_template(index, {&object}, strategy, reading);
  cluster_.apps[index].changes.push_back(change);
  return alters(change, before);
}

void AppReader::restart(const Reading& reading, size_t app) {
  const size_t workload =
      add_template(app, {&reading.object}, read_strategy(cluster_.apps[app].kind, reading), reading);
  cluster_.apps[app].changes.push_back({.event = reading.applied_by.value(), .workload = workload});
}

void AppReader::doubt_new_strategies(Notes& notes) const {
  for (const auto& [app, doubt] : strategy_doubts_) {
    if (templates_of(cluster_, app).size() > 1) notes.influences.push_back(doubt);
  }
}

void AppReader::refuse_new_strategy(size_t event) const {
  if (!new_strategies_.contains(event)) return;
  refuse("bad-event", "applying a change to only the strategy, partition or pause is not modelled yet",
         new_strategies_.at(event), "check the file as a target instead, in place of the object that it changes");
}

void AppReader::drop_idle_changes() {
  for (App& app : cluster_.apps) {
    if (std::ranges::none_of(app.changes, [&](const Change& change) { return alters(change, app); }))
      app.changes.clear();
  }
}

}  // namespace kr::kube
