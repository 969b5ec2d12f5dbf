#include "kube/objects/events/deletions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/guards/guards.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/scalers/autoscaler.hpp"
#include "kube/objects/scalers/placement_policies.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

std::vector<Origin> deletable_objects(const Cluster& cluster, const std::vector<Object>& given) {
  std::map<Identity, Origin> others;
  const auto add = [&](const Origin& origin) { others.emplace(identity_of(origin), origin); };
  std::ranges::for_each(cluster.services, add, &Service::origin);
  std::ranges::for_each(cluster.quotas, add, &Quota::origin);
  std::ranges::for_each(cluster.webhooks, add, &Webhook::origin);
  std::ranges::for_each(named_claims(cluster), add);
  for (const Object& object : given) {
    if (is_a_plain_referent(object)) add(object.origin);
  }
  std::vector<Origin> objects = named_objects(cluster);
  for (const auto& [identity, origin] : others) objects.push_back(origin);
  return objects;
}

void remove_from(Workload& workload, const Origin& origin, size_t event) {
  if (is_same_name(workload.origin, origin)) {
    if (origin.kind == "Job" || origin.kind == "Pod") workload.deleted_by.insert(event);
  } else if (origin.kind == "Pod" && origin.name_space == workload.origin.name_space) {
    for (PresentPod& pod : workload.present) {
      if (pod.name == origin.name) pod.deleted_by.insert(event);
    }
  }
}

bool is_cluster_scoped(const CustomResource& custom, const std::vector<Object>& objects) {
  return std::ranges::any_of(objects, [&](const Object& object) {
    return object.is("apiextensions.k8s.io", "CustomResourceDefinition") &&
           object.root["spec"]["names"]["kind"].text() == custom.origin.kind &&
           object.root["spec"]["scope"].text() == "Cluster";
  });
}

// Those that take an event each. The library deletes claims, and the pods that have owners, without one.
std::vector<Origin> followed_objects_in(const std::string& name_space, const Ledger& ledger) {
  std::vector<Origin> found;
  std::set<Identity> seen;
  const auto add = [&](const Origin& origin) {
    if (origin.name_space == name_space && seen.insert(identity_of(origin)).second) found.push_back(origin);
  };
  const Cluster& cluster = ledger.cluster;
  std::ranges::for_each(cluster.workloads, add, &Workload::origin);
  std::ranges::for_each(cluster.budgets, add, &DisruptionBudget::origin);
  std::ranges::for_each(cluster.services, add, &Service::origin);
  std::ranges::for_each(cluster.quotas, add, &Quota::origin);
  for (const CustomResource& custom : cluster.customs) {
    if (!is_cluster_scoped(custom, ledger.objects)) add(custom.origin);
  }
  return found;
}

void check_namespace(const std::string& name, const Span& span, const Ledger& ledger) {
  if (is_one_of(name, {"default", "kube-system", "kube-public"})) {
    refuse("bad-event", fmt::format("the API server refuses to delete the namespace {}", name), span,
           "put the objects in another, as with --namespace NAME");
  }
  if (ledger.has_deleted_namespace(name))
    refuse("bad-event", fmt::format("an earlier event has deleted the namespace {}", name), span);
  std::set<std::string> known;
  for (const Object& object : ledger.objects)
    known.insert(object.is("", "Namespace") ? object.origin.name : object.origin.name_space);
  known.erase("");
  if (!known.contains(name)) {
    refuse("unknown-object", fmt::format("there is no namespace {} in the input", name), span,
           suggest_or_list(name, {known.begin(), known.end()}, "namespaces"));
  }
}

// These act for the whole run, wherever they are installed.
void doubt_lost_controllers(const std::string& name_space, Ledger& ledger) {
  for (const Object& object : ledger.objects) {
    if (object.origin.name_space != name_space || !(is_autoscaler(object) || is_placement_policy(object))) continue;
    ledger.notes.influences.push_back(
        {.remark = remark_on(object.origin, "an event deletes its namespace, and that it then stops is not modelled"),
         .causes = {object.origin},
         .sway = Sway::Rewrites,
         .selectors = {{Term{}}}});
  }
}

// What an earlier event or stage brings would be refused once the namespace is marked, so those come first.
void delete_namespace(const Event& event, const std::string& name, Ledger& ledger) {
  check_namespace(name, event.span, ledger);
  doubt_lost_controllers(name, ledger);
  std::vector<ClusterEvent>& events = ledger.cluster.events;
  const size_t marking = ledger.next_event();
  ledger.record(event, "Namespace/" + name,
                fmt::format("Namespace {} is deleted, with its objects in any order,", name));
  events[marking].name_space = name;
  events[marking].follows = ledger.applications[name];
  for (size_t earlier = 0; earlier < marking; ++earlier) {
    if (events[earlier].kind == EventKind::Installs) events[marking].follows.insert(earlier);
  }
  for (const Origin& origin : followed_objects_in(name, ledger)) {
    delete_object(origin, ledger.next_event(), false, ledger);
    events.push_back({.name = origin.kind + "/" + origin.name,
                      .kind = EventKind::Deletes,
                      .span = event.span,
                      .follows = {marking}});
  }
}

}  // namespace

void add_deletion(const Event& event, Ledger& ledger) {
  const size_t slash = event.target.find('/');
  const std::string kind = event.target.substr(0, slash);
  const std::string name = slash == std::string::npos ? "" : event.target.substr(slash + 1);
  if (!name.empty() && names_kind(kind, "Node"))
    return ledger.record(event, "Node/" + name, fmt::format("Node {} is deleted", name), name);
  if (!name.empty() && names_kind(kind, "Namespace")) return delete_namespace(event, name, ledger);
  const Origin origin = find_object({event.target, event.span}, deletable_objects(ledger.cluster, ledger.objects));
  delete_object(origin, ledger.next_event(), false, ledger);
  ledger.record(event, origin.kind + "/" + origin.name, fmt::format("{} {} is deleted", origin.kind, origin.name));
}

void delete_object(const Origin& origin, size_t event, bool is_pruned, Ledger& ledger) {
  ledger.deletions[identity_of(origin)] = event;
  if (App* app = ledger.app_named(origin)) app->changes.push_back({.event = event, .deletes = true});
  mark_deleted(ledger.cluster.cron_jobs, origin, event);
  mark_deleted(ledger.cluster.budgets, origin, event);
  mark_deleted(ledger.cluster.customs, origin, event);
  delete_guard(origin, event, ledger.cluster);
  if (origin.kind == "PersistentVolumeClaim") ledger.cluster.storage.deletions.emplace(qualified_name(origin), event);
  for (Workload& workload : ledger.cluster.workloads) remove_from(workload, origin, event);
  for (const Object& object : ledger.objects) {
    // A claim or a Service that is deleted by name is followed for the run. A sync is also asked what it leaves behind.
    if ((is_pruned || is_a_plain_referent(object)) && is_same_name(object.origin, origin))
      ledger.losses.push_back({object});
  }
  std::erase_if(ledger.objects, [&](const Object& object) { return is_same_name(object.origin, origin); });
}

}  // namespace kr::kube
