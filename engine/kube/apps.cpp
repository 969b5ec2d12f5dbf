#include "kube/apps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/daemons.hpp"
#include "kube/pod_template.hpp"
#include "kube/selectors.hpp"
#include "kube/strategy.hpp"

namespace kr::kube {
namespace {

void check_selector(const Object& object) {
  const Field spec = object.root["spec"];
  const Field field = spec["selector"];
  const Field labels = spec["template"]["metadata"]["labels"];
  const bool is_plain = object.origin.kind == "ReplicationController";
  const bool defaults_to_labels = is_plain || object.api_version.ends_with("/v1beta1");
  if (defaults_to_labels && field.empty() && !labels.empty()) return;
  Term selector;
  if (is_plain) {
    for (const auto& [key, value] : read_labels(field.required())) {
      selector.push_back({key, Requirement::Operator::In, {value}});
    }
  } else {
    selector = read_label_selector(field.required()).value_or(Term{});
  }
  if (selector.empty()) field.fail("bad-value", "must not be empty");
  if (!meets_all(selector, read_labels(labels))) field.fail("bad-value", "does not match " + labels.path());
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
                               "updateStrategy"});
    if (const Field start = spec["ordinals"]["start"]; start.integer().value_or(0) > 0) reading.ignore_field(start);
  }
  reading.ignore_all_but(spec, known);
  if (const Field wait = spec["minReadySeconds"]; wait.integer().value_or(0) > 0) reading.ignore_field(wait);
}

// Nothing if it is ignored. It has no template and no replicas yet.
std::optional<App> read_app(const Reading& reading) {
  const Object& object = reading.object;
  object.require_name();
  const Field spec = object.root["spec"].required();
  if (const std::string reason = obstacle(object.root, spec["template"].required()["spec"]); !reason.empty()) {
    reading.ignore_object(reason);
    return {};
  }
  check_selector(object);
  const AppKind kind = app_kind(object).value_or(AppKind::Deployment);
  report_app_fields(kind, reading);
  return App{.origin = object.origin,
             .kind = kind,
             .ordered = kind == AppKind::StatefulSet &&
                        spec["podManagementPolicy"].one_of({"OrderedReady", "Parallel"}) != "Parallel"};
}

std::optional<std::int64_t> written_replicas(AppKind kind, const Object& object) {
  if (kind == AppKind::DaemonSet) return {};
  return object.root["spec"]["replicas"].integer();
}

std::int64_t usual_replicas(AppKind kind) { return kind == AppKind::DaemonSet ? 0 : 1; }

// As it is once the events so far have happened, in their order.
App after_changes(App app) {
  for (const Change& change : app.changes) {
    if (change.workload || change.deletes) app.workload = change.workload;
    app.replicas = change.replicas.value_or(app.replicas);
  }
  return app;
}

bool alters(const Change& change, const App& app) {
  return change.deletes || (change.workload && change.workload != app.workload) ||
         change.replicas.value_or(app.replicas) != app.replicas;
}

}  // namespace

std::optional<AppKind> app_kind(const Object& object) {
  if (object.is("apps", "Deployment")) return AppKind::Deployment;
  if (object.is("apps", "ReplicaSet") || object.is("", "ReplicationController")) return AppKind::ReplicaSet;
  if (object.is("apps", "StatefulSet")) return AppKind::StatefulSet;
  if (object.is("apps", "DaemonSet")) return AppKind::DaemonSet;
  return {};
}

size_t AppReader::add_template(size_t app, const Field& pod, const Template& strategy, const Reading& reading,
                               std::string hash) {
  const AppKind kind = cluster_.apps[app].kind;
  const Origin& origin = reading.object.origin;
  const size_t index = cluster_.workloads.size();
  if (hash.empty()) hash = with_suffix(origin.name, std::to_string(index));
  Labels added;
  if (kind == AppKind::Deployment) added["pod-template-hash"] = hash;
  if (kind == AppKind::StatefulSet || kind == AppKind::DaemonSet) added["controller-revision-hash"] = hash;
  Workload workload{.origin = origin,
                    .pod = read_lasting_pod(pod, reading, added),
                    .owner_kind = kind == AppKind::Deployment ? "ReplicaSet" : origin.kind,
                    .owner_name = origin.name,
                    .of_app = strategy};
  workload.of_app->app = app;
  if (kind == AppKind::DaemonSet) add_daemon_tolerations(workload.pod, pod["spec"]["hostNetwork"].boolean());
  cluster_.workloads.push_back(std::move(workload));
  written_[index] = pod;
  return index;
}

void AppReader::add(const Reading& reading, const Owners& /*owners*/) {
  std::optional<App> app = read_app(reading);
  if (!app) return;
  app->replicas = written_replicas(app->kind, reading.object).value_or(usual_replicas(app->kind));
  const size_t index = cluster_.apps.size();
  cluster_.apps.push_back(*app);
  Template strategy = read_strategy(app->kind, reading);
  strategy.starting_replicas = app->replicas;
  cluster_.apps[index].workload = add_template(index, reading.object.root["spec"]["template"], strategy, reading);
}

bool AppReader::apply(const Reading& reading, size_t event) {
  const Object& object = reading.object;
  const std::optional<App> read = read_app(reading);
  if (!read) return false;
  const auto is_same = [&](const App& app) {
    return !object.is_generated() && is_same_name(app.origin, object.origin);
  };
  const size_t index = std::ranges::find_if(cluster_.apps, is_same) - cluster_.apps.begin();
  if (index == cluster_.apps.size()) cluster_.apps.push_back(*read);
  const App before = after_changes(cluster_.apps[index]);
  const Field spec = object.root["spec"];
  if (read->ordered != before.ordered) spec["podManagementPolicy"].fail("bad-event", "cannot be changed");

  const Template strategy = read_strategy(read->kind, reading);
  Change change{.event = event, .replicas = written_replicas(read->kind, object)};
  if (!change.replicas && !before.workload) change.replicas = usual_replicas(read->kind);
  for (const auto& [workload, pod] : written_) {
    const std::optional<Template>& earlier = cluster_.workloads[workload].of_app;
    if (!earlier || earlier->app != index || !pod.same_as(spec["template"])) continue;
    change.workload = workload;
    if (!is_same_strategy(*earlier, strategy)) {
      reading.ignore(spec.key_span(), "a new strategy, partition or pause is not modelled without a new template");
    }
  }
  if (!change.workload) change.workload = add_template(index, spec["template"], strategy, reading);
  cluster_.apps[index].changes.push_back(change);
  return alters(change, before);
}

void AppReader::drop_idle_changes() {
  for (App& app : cluster_.apps) {
    if (std::ranges::none_of(app.changes, [&](const Change& change) { return alters(change, app); }))
      app.changes.clear();
  }
}

}  // namespace kr::kube
