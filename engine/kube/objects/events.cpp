#include "kube/objects/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/apps.hpp"
#include "kube/objects/autoscaler.hpp"
#include "kube/objects/budgets.hpp"
#include "kube/objects/descheduler.hpp"
#include "kube/objects/hpas.hpp"
#include "kube/objects/kubelet.hpp"
#include "kube/objects/node_pools.hpp"
#include "kube/objects/other_kinds.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/repeats.hpp"
#include "kube/objects/validation.hpp"
#include "kube/objects/workloads.hpp"

namespace kr::kube {
namespace {

bool is_same_object(const Object& a, const Object& b) {
  return a.group == b.group && is_same_name(a.origin, b.origin) && !a.is_generated() && !b.is_generated();
}

bool is_unchanged(const Object& before, const Object& after) {
  // A CronJob's own labels and annotations do not reach its Jobs.
  if (after.is("batch", "CronJob")) return before.root["spec"].same_as(after.root["spec"]);
  const auto agrees = [&](const Field& member) {
    const std::string& key = member.key();
    if (key == "metadata") {
      return before.root[key]["labels"].same_as(after.root[key]["labels"]) &&
             before.root[key]["annotations"].same_as(after.root[key]["annotations"]);
    }
    return key == "apiVersion" || key == "kind" || key == "status" || before.root[key].same_as(after.root[key]);
  };
  return std::ranges::all_of(before.root.members(), agrees) && std::ranges::all_of(after.root.members(), agrees);
}

[[noreturn]] void refuse_change(const Object& object, std::string_view verb, std::string hint) {
  const Origin& origin = object.origin;
  refuse("bad-event",
         fmt::format("an event cannot {} {}{}{}", verb, origin.kind, origin.name.empty() ? "" : " ", origin.name),
         object.root.span(), std::move(hint));
}

template <typename Entry>
void mark_deleted(std::vector<Entry>& entries, const Origin& origin, size_t event) {
  for (Entry& entry : entries) {
    if (is_same_name(entry.origin, origin)) entry.deleted_by.insert(event);
  }
}

// Each event is read against the objects as the earlier ones leave them.
class EventReader {
 public:
  EventReader(std::vector<Object> objects, const Survey& survey, AppReader& apps, Cluster& cluster, Notes& notes)
      : objects_(std::move(objects)), survey_(survey), apps_(apps), cluster_(cluster), notes_(notes) {}

  void add(const Event& event) {
    switch (event.kind) {
      case EventKind::Applies: return apply(event);
      case EventKind::Drains: return drain(event);
      case EventKind::Taints: return taint(event);
      case EventKind::Scales: return scale(event);
      case EventKind::Deletes: return remove(event);
    }
  }

 private:
  [[nodiscard]] size_t index() const { return cluster_.events.size(); }

  void record(const Event& event, std::string name, const std::string& what, std::string node_name = {}) {
    cluster_.events.push_back({std::move(name), event.kind, std::move(node_name), event.taint, event.span});
    const char* const wait = cluster_.starts_settled ? " after the apps have come up" : "";
    notes_.assumptions.push_back(printable(fmt::format("{} once, at any moment{}.", what, wait)));
  }

  void drain(const Event& event) {
    if (event.target == "each") {
      record(event, "each", "Every node is drained and uncordoned in turn");
      cluster_.events.back().rolls = true;
      return;
    }
    if (event.target == "any") return record(event, "any", "Any one node is drained");
    record(event, event.target, fmt::format("Node {} is drained", event.target), event.target);
  }

  void taint(const Event& event) {
    const Taint taint = event.taint.value_or(Taint{});
    record(event, event.target,
           fmt::format("Node {} gets the taint {}{}{}:{}", event.target, taint.key, taint.value.empty() ? "" : "=",
                       taint.value, taint.effect),
           event.target);
  }

  App* app_named(const Origin& origin) {
    const auto app =
        std::ranges::find_if(cluster_.apps, [&](const App& any) { return is_same_name(any.origin, origin); });
    return app == cluster_.apps.end() ? nullptr : &*app;
  }

  void scale(const Event& event) {
    const Origin origin = find_object({event.target, event.span}, named_objects(cluster_));
    App* app = app_named(origin);
    if (app == nullptr || app->kind == AppKind::DaemonSet) {
      refuse("bad-event", fmt::format("an event cannot scale {} {}", origin.kind, origin.name), event.span,
             "only a Deployment, ReplicaSet, ReplicationController or StatefulSet has replicas");
    }
    app->changes.push_back({.event = index(), .replicas = event.replicas});
    record(event, fmt::format("{}/{} to {}", origin.kind, origin.name, event.replicas),
           fmt::format("{} {} is scaled to {}", origin.kind, origin.name, event.replicas));
  }

  void remove(const Event& event) {
    const size_t slash = event.target.find('/');
    if (slash != std::string::npos && slash + 1 < event.target.size() &&
        names_kind(event.target.substr(0, slash), "Node")) {
      const std::string node = event.target.substr(slash + 1);
      return record(event, "Node/" + node, fmt::format("Node {} is deleted", node), node);
    }
    const Origin origin = find_object({event.target, event.span}, named_objects(cluster_));
    if (App* app = app_named(origin)) app->changes.push_back({.event = index(), .deletes = true});
    mark_deleted(cluster_.cron_jobs, origin, index());
    mark_deleted(cluster_.budgets, origin, index());
    mark_deleted(cluster_.customs, origin, index());
    for (Workload& workload : cluster_.workloads) remove_from(workload, origin);
    std::erase_if(objects_, [&](const Object& object) { return is_same_name(object.origin, origin); });
    record(event, origin.kind + "/" + origin.name, fmt::format("{} {} is deleted", origin.kind, origin.name));
  }

  void remove_from(Workload& workload, const Origin& origin) const {
    if (is_same_name(workload.origin, origin)) {
      if (origin.kind == "Job" || origin.kind == "Pod") workload.deleted_by.insert(index());
    } else if (origin.kind == "Pod" && origin.name_space == workload.origin.name_space) {
      for (PresentPod& pod : workload.present) {
        if (pod.name == origin.name) pod.deleted_by.insert(index());
      }
    }
  }

  void apply(const Event& event) {
    const std::vector<Object> applied =
        read_applied_objects(event.documents, survey_.usual_namespace, cluster_.kubernetes, notes_);
    Owners owners;
    owners.add(objects_);
    owners.add(applied);
    const size_t ignored = notes_.ignored.size();
    const size_t influences = notes_.influences.size();
    bool changes = false;
    OtherKinds others;
    for (const Object& object : applied) {
      const auto before =
          std::ranges::find_if(objects_, [&](const Object& old) { return is_same_object(old, object); });
      const bool is_new = before == objects_.end();
      const Reading reading{object, cluster_.kubernetes, notes_, index(), survey_};
      validate(reading);
      changes |= apply_object(reading, is_new ? nullptr : &*before, owners, others);
      (is_new ? objects_.emplace_back() : *before) = object;
    }
    others.report(notes_);
    if (!changes) {
      apps_.refuse_new_strategy(index());
      if (notes_.influences.size() > influences) notes_.ignored.push_back(notes_.influences[influences].remark);
      const bool all_known = notes_.ignored.size() == ignored;
      refuse("bad-event", fmt::format("applying '{}' changes nothing that is modelled", event.file), event.span,
             all_known ? "each of its objects is there already, or cannot change a verdict" : notes_.ignored[ignored]);
    }
    record(event, event.file, event.file + " is applied");
  }

  // These become constants of the model.
  [[nodiscard]] bool is_fixed_for_a_run(const Object& object) const {
    return object.is("", "Node") || (object.is("apps", "DaemonSet") && survey_.takes_daemon_sets_for_room()) ||
           kubelet_configuration(object) || is_autoscaler(object);
  }

  // `before` is the object of the same name that is already there, if any. False if nothing modelled changes.
  bool apply_object(const Reading& reading, const Object* before, const Owners& owners, OtherKinds& others) {
    const Object& object = reading.object;
    const bool is_same = before != nullptr && is_unchanged(*before, object);
    if (is_fixed_for_a_run(object) || (before != nullptr && is_fixed_for_a_run(*before))) {
      if (is_same) return false;
      refuse_change(
          object, before == nullptr ? "add" : "change",
          "Nodes, the kubelet, the autoscaler and DaemonSets beside an autoscaler stay as they are for a run");
    }
    if (is_hpa(object) || is_node_pool(object) || descheduler_policy(object)) {
      if (!is_same) {
        notes_.influences.push_back(
            {.remark = remark_on(object.origin, "not modelled, as no event can add or change one"),
             .causes = {object.origin},
             .sway = Sway::Rewrites,
             .selectors = {{Term{}}}});
      }
      return false;
    }
    if (app_kind(object)) {
      if (owners.owner_of(object) != nullptr) return false;
      if (before != nullptr) {
        check_immutable_fields(*before, reading);
        doubt_merged_fields(*before, reading);
      }
      // Even an unchanged app undoes what another event has done to it. What it lacks has been reported.
      Notes repeated;
      return apps_.apply({object, reading.kubernetes, is_same ? repeated : notes_, index(), survey_}, index());
    }
    if (is_workload(object)) return !is_same && apply_workload(reading, before, owners);
    if (is_budget(object)) return apply_budget(reading, before);
    if (is_custom_resource(reading)) {
      if (is_same) return false;
      if (before != nullptr) mark_deleted(cluster_.customs, object.origin, index());
      add_custom_resource(reading, cluster_);
      return true;
    }
    others.add(reading);
    return false;
  }

  bool apply_budget(const Reading& reading, const Object* before) {
    if (before != nullptr) {
      if (before->root["spec"].same_as(reading.object.root["spec"])) return false;
      mark_deleted(cluster_.budgets, reading.object.origin, index());
    }
    add_budget(reading, cluster_);
    return true;
  }

  bool apply_workload(const Reading& reading, const Object* before, const Owners& owners) {
    const Object& object = reading.object;
    if (before != nullptr && !object.is("batch", "CronJob")) {
      refuse_change(
          object, "change",
          fmt::format("it differs from the one at {}; give it a new name to add it", place(before->root.span())));
    }
    const size_t daemons = cluster_.daemons.size();
    const size_t workloads = cluster_.workloads.size();
    add_workload(reading, owners, cluster_);
    if (cluster_.daemons.size() != daemons) {
      refuse_change(object, "add the DaemonSet or mirror", "such a pod only has room set aside, for the whole run");
    }
    return cluster_.workloads.size() != workloads;
  }

  std::vector<Object> objects_;
  const Survey& survey_;
  AppReader& apps_;
  Cluster& cluster_;
  Notes& notes_;
};

}  // namespace

void apply_events(const std::vector<Event>& events, std::vector<Object> objects, const Survey& survey, AppReader& apps,
                  Cluster& cluster, Notes& notes) {
  EventReader reader(std::move(objects), survey, apps, cluster, notes);
  for (const Event& event : events) reader.add(event);
  apps.drop_idle_changes();
}

}  // namespace kr::kube
