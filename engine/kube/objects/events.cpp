#include "kube/objects/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/events/applications.hpp"
#include "kube/objects/events/deletions.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/workloads/apps.hpp"

namespace kr::kube {
namespace {

void add_drain(const Event& event, Ledger& ledger) {
  if (event.target == "each") {
    ledger.record(event, "each", "Every node is drained and uncordoned in turn");
    ledger.cluster.events.back().rolls = true;
    return;
  }
  if (event.target == "any") return ledger.record(event, "any", "Any one node is drained");
  ledger.record(event, event.target, fmt::format("Node {} is drained", event.target), event.target);
}

void add_taint(const Event& event, Ledger& ledger) {
  const Taint taint = event.taint.value_or(Taint{});
  ledger.record(event, event.target,
                fmt::format("Node {} gets the taint {}{}{}:{}", event.target, taint.key, taint.value.empty() ? "" : "=",
                            taint.value, taint.effect),
                event.target);
}

void add_scaling(const Event& event, Ledger& ledger) {
  const Origin origin = find_object({event.target, event.span}, named_objects(ledger.cluster));
  App* app = ledger.app_named(origin);
  if (app == nullptr || app->kind == AppKind::DaemonSet) {
    refuse("bad-event", fmt::format("an event cannot scale {} {}", origin.kind, origin.name), event.span,
           "only a Deployment, ReplicaSet, ReplicationController or StatefulSet has replicas");
  }
  app->changes.push_back({.event = ledger.next_event(), .replicas = event.replicas});
  ledger.record(event, fmt::format("{}/{} to {}", origin.kind, origin.name, event.replicas),
                fmt::format("{} {} is scaled to {}", origin.kind, origin.name, event.replicas));
}

void add_restart(const Event& event, Ledger& ledger) {
  const Origin origin = find_object({event.target, event.span}, named_objects(ledger.cluster));
  const App* app = ledger.app_named(origin);
  const auto object =
      std::ranges::find_if(ledger.objects, [&](const Object& each) { return is_same_name(each.origin, origin); });
  if (app == nullptr || app->kind == AppKind::ReplicaSet || object == ledger.objects.end()) {
    refuse("bad-event", fmt::format("an event cannot restart {} {}", origin.kind, origin.name), event.span,
           "only a Deployment, StatefulSet or DaemonSet has rollouts");
  }
  Notes repeated;
  ledger.apps.restart({*object, ledger.cluster.kubernetes, repeated, ledger.next_event(), ledger.survey},
                      app - ledger.cluster.apps.data());
  ledger.record(event, fmt::format("a new pod template to {}/{}", origin.kind, origin.name),
                fmt::format("{} {} is rolled out", origin.kind, origin.name));
}

void add_event(const Event& event, Ledger& ledger) {
  switch (event.kind) {
    case EventKind::Applies:
    case EventKind::Installs: return event.file.empty() ? add_restart(event, ledger) : add_application(event, ledger);
    case EventKind::Drains: return add_drain(event, ledger);
    case EventKind::Taints: return add_taint(event, ledger);
    case EventKind::Scales: return add_scaling(event, ledger);
    case EventKind::Deletes: return add_deletion(event, ledger);
  }
}

}  // namespace

void apply_events(const std::vector<Event>& events, const std::vector<Object>& objects, const Survey& survey,
                  AppReader& apps, Releases& releases, Cluster& cluster, Notes& notes) {
  if (events.empty()) return;
  Ledger ledger{objects, survey, apps, releases, cluster, notes};
  for (const Event& event : events) add_event(event, ledger);
  for (const Loss& loss : ledger.losses) doubt_loss(loss, ledger.objects, cluster, notes);
  apps.doubt_new_strategies(notes);
  apps.drop_idle_changes();
}

}  // namespace kr::kube
