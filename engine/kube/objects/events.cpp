#include "kube/objects/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/doubts/losses.hpp"
#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/fixtures.hpp"
#include "kube/objects/guards/guards.hpp"
#include "kube/objects/pods/pod_security.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/repeats.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/validation/immutable_fields.hpp"
#include "kube/objects/validation/validation.hpp"
#include "kube/objects/workloads/apps.hpp"
#include "kube/objects/workloads/budgets.hpp"
#include "kube/objects/workloads/stages.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

using Referents = std::map<Identity, Field>;

[[noreturn]] void refuse_change(const Object& object, std::string_view verb, std::string hint) {
  const Origin& origin = object.origin;
  refuse("bad-event",
         fmt::format("an event cannot {} {}{}{}", verb, origin.kind, origin.name.empty() ? "" : " ", origin.name),
         object.root.span(), std::move(hint));
}

bool is_a_plain_referent(const Object& object) {
  return object.group.empty() && is_one_of(object.origin.kind, {"ConfigMap", "Secret", "ServiceAccount"});
}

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

// Each event is read against the objects as the earlier ones leave them.
class EventReader {
 public:
  EventReader(std::vector<Object> objects, Survey survey, AppReader& apps, Releases& releases, Cluster& cluster,
              Notes& notes)
      : objects_(std::move(objects)),
        survey_(std::move(survey)),
        apps_(apps),
        releases_(releases),
        cluster_(cluster),
        notes_(notes) {}

  void add(const Event& event) {
    switch (event.kind) {
      case EventKind::Applies:
      case EventKind::Installs: return event.file.empty() ? restart(event) : apply(event);
      case EventKind::Drains: return drain(event);
      case EventKind::Taints: return taint(event);
      case EventKind::Scales: return scale(event);
      case EventKind::Deletes: return remove(event);
    }
  }

  void doubt_losses() const {
    for (const Loss& loss : losses_) doubt_loss(loss, objects_, cluster_, notes_);
  }

 private:
  [[nodiscard]] size_t index() const { return cluster_.events.size(); }

  void record(const Event& event, std::string name, const std::string& what, std::string node_name = {}) {
    cluster_.events.push_back({std::move(name), event.kind, std::move(node_name), event.taint, event.span});
    tell_of(what);
  }

  void tell_of(const std::string& what) {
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

  void restart(const Event& event) {
    const Origin origin = find_object({event.target, event.span}, named_objects(cluster_));
    const App* app = app_named(origin);
    const auto object =
        std::ranges::find_if(objects_, [&](const Object& each) { return is_same_name(each.origin, origin); });
    if (app == nullptr || app->kind == AppKind::ReplicaSet || object == objects_.end()) {
      refuse("bad-event", fmt::format("an event cannot restart {} {}", origin.kind, origin.name), event.span,
             "only a Deployment, StatefulSet or DaemonSet has rollouts");
    }
    Notes repeated;
    apps_.restart({*object, cluster_.kubernetes, repeated, index(), survey_}, app - cluster_.apps.data());
    record(event, fmt::format("a new pod template to {}/{}", origin.kind, origin.name),
           fmt::format("{} {} is rolled out", origin.kind, origin.name));
  }

  void remove(const Event& event) {
    const size_t slash = event.target.find('/');
    if (slash != std::string::npos && slash + 1 < event.target.size() &&
        names_kind(event.target.substr(0, slash), "Node")) {
      const std::string node = event.target.substr(slash + 1);
      return record(event, "Node/" + node, fmt::format("Node {} is deleted", node), node);
    }
    const Origin origin = find_object({event.target, event.span}, deletable_objects(cluster_, objects_));
    delete_object(origin, index());
    record(event, origin.kind + "/" + origin.name, fmt::format("{} {} is deleted", origin.kind, origin.name));
  }

  void delete_object(const Origin& origin, size_t event, bool is_pruned = false) {
    if (App* app = app_named(origin)) app->changes.push_back({.event = event, .deletes = true});
    mark_deleted(cluster_.cron_jobs, origin, event);
    mark_deleted(cluster_.budgets, origin, event);
    mark_deleted(cluster_.customs, origin, event);
    delete_guard(origin, event, cluster_);
    if (origin.kind == "PersistentVolumeClaim") cluster_.storage.deletions.emplace(qualified_name(origin), event);
    for (Workload& workload : cluster_.workloads) remove_from(workload, origin, event);
    for (const Object& object : objects_) {
      // A claim or a Service that is deleted by name is followed for the run. A sync is also asked what it leaves
      // behind.
      if ((is_pruned || is_a_plain_referent(object)) && is_same_name(object.origin, origin))
        losses_.push_back({object});
    }
    std::erase_if(objects_, [&](const Object& object) { return is_same_name(object.origin, origin); });
  }

  static void remove_from(Workload& workload, const Origin& origin, size_t event) {
    if (is_same_name(workload.origin, origin)) {
      if (origin.kind == "Job" || origin.kind == "Pod") workload.deleted_by.insert(event);
    } else if (origin.kind == "Pod" && origin.name_space == workload.origin.name_space) {
      for (PresentPod& pod : workload.present) {
        if (pod.name == origin.name) pod.deleted_by.insert(event);
      }
    }
  }

  // A dump has much that belongs to no release, so nothing of one is pruned.
  [[nodiscard]] std::vector<Origin> left_behind_by(const std::vector<Object>& applied) const {
    std::set<Identity> kept;
    for (const Object& object : applied) kept.insert(identity_of(object.origin));
    std::vector<Origin> gone;
    for (const Object& old : objects_) {
      const bool is_kept = old.root["metadata"]["annotations"]["helm.sh/resource-policy"].text() == "keep";
      if (!kept.contains(identity_of(old.origin)) && !old.is_stamped() && !is_hook(old) && !is_kept)
        gone.push_back(old.origin);
    }
    return gone;
  }

  void apply(const Event& event) {
    const std::vector<Object> applied =
        read_applied_objects(event.documents, survey_.usual_namespace, cluster_.kubernetes, notes_);
    Owners owners;
    owners.add(objects_);
    owners.add(applied);
    const size_t ignored = notes_.ignored.size();
    const size_t influences = notes_.influences.size();
    const size_t first = index();
    for (const Object& object : applied) validate({object, cluster_.kubernetes, notes_, first, survey_});
    const Plan plan = plan_for(
        applied, [&](const Object& object) { return namesake_of(object) != nullptr; },
        [](const Object&) { return false; }, survey_.helm_waits);
    for (const Object& object : applied) check_growth_of(object, applied);
    const Referents earlier = survey_.referents;
    survey_.enforce(applied);
    for (const Object* hook : never_applied(plan)) leave_as_it_was(*hook, earlier, survey_.referents);
    survey_.turns = plan.turns;
    const std::vector<Origin> gone = event.prunes ? left_behind_by(applied) : std::vector<Origin>();
    is_syncing_ = event.prunes;
    bool changes = false;
    size_t last_stage = first;  // That has more than hooks.
    OtherKinds others;
    releases_.apply(plan, {.name = event.file, .span = event.span},
                    [&](const Object& object, std::optional<size_t> stage) {
                      Object* const before = namesake_of(object);
                      if (!is_hook(object)) last_stage = std::max(last_stage, stage.value_or(first));
                      Referents upcoming = hold_back(object, plan, earlier);
                      changes |= apply_object({object, cluster_.kubernetes, notes_, stage.value_or(first), survey_},
                                              before, owners, others);
                      for (auto& [referent, root] : upcoming) survey_.referents[referent] = std::move(root);
                      (before == nullptr ? objects_.emplace_back() : *before) = object;
                    });
    others.report(notes_);
    if (event.prunes && last_stage == index()) cluster_.events.push_back({.name = event.file, .span = event.span});
    for (const Origin& origin : gone) delete_object(origin, last_stage, true);
    if (!changes && !event.prunes) {
      apps_.refuse_new_strategy(first);
      if (notes_.influences.size() > influences) notes_.ignored.push_back(notes_.influences[influences].remark);
      const bool all_known = notes_.ignored.size() == ignored;
      refuse("bad-event", fmt::format("applying '{}' changes nothing that is modelled", event.file), event.span,
             all_known ? "each of its objects is there already, or cannot change a verdict" : notes_.ignored[ignored]);
    }
    tell_of(event.file + (event.prunes ? " is applied, and what it lacks is deleted," : " is applied"));
  }

  // A hook that is not run now is there only if an earlier run has left it.
  void leave_as_it_was(const Object& hook, const Referents& earlier, Referents& now) {
    const std::optional<Identity> referent = referent_given_by(hook);
    if (!referent) return;
    const Object* before = namesake_of(hook);
    now.erase(*referent);
    if (before != nullptr && earlier.contains(*referent) && (before->is_stamped() || !goes_once_it_succeeds(*before)))
      now.emplace(*referent, earlier.at(*referent));
  }

  // A workload that later stages wait for meets the old versions of their objects. Returns the new ones.
  Referents hold_back(const Object& object, const Plan& plan, const Referents& earlier) {
    Referents upcoming;
    if (!is_workload_kind(object.origin.kind)) return upcoming;
    for (const Object* later : held_back_by(object, plan)) {
      const std::optional<Identity> referent = referent_given_by(*later);
      if (referent && earlier.contains(*referent))
        upcoming.emplace(*referent, std::exchange(survey_.referents[*referent], earlier.at(*referent)));
    }
    return upcoming;
  }

  void check_growth_of(const Object& claim, const std::vector<Object>& applied) {
    const Object* before = claim.is("", "PersistentVolumeClaim") && !is_hook(claim) ? namesake_of(claim) : nullptr;
    if (before == nullptr) return;
    const ClaimRequest& request = cluster_.storage.claims.at(qualified_name(claim.origin));
    const auto is_its_class = [&](const Object& object) {
      return object.is("storage.k8s.io", "StorageClass") && object.origin.name == cluster_.storage.class_of(request);
    };
    const auto newer = std::ranges::find_if(applied, is_its_class);
    const auto older = std::ranges::find_if(objects_, is_its_class);
    const Object* given = newer != applied.end() ? &*newer : older != objects_.end() ? &*older : nullptr;
    if (given != nullptr ? !given->root["allowVolumeExpansion"].boolean() : request.class_name == "")
      refuse_growth(*before, claim);
  }

  Object* namesake_of(const Object& object) {
    const auto found = std::ranges::find_if(objects_, [&](const Object& old) { return is_same_object(old, object); });
    return found == objects_.end() ? nullptr : &*found;
  }

  // Pods that are made later, from the templates that are there already, would be held to it too.
  void doubt_new_rules(const Reading& reading, const Object* before) {
    const Object& object = reading.object;
    const auto level_in = [](const Object& name_space) {
      const std::optional<SecurityLevel> level = read_security_level(name_space);
      return level ? std::pair(level->name, level->version) : std::pair<std::string, std::optional<std::int64_t>>();
    };
    const bool is_a_range = object.is("", "LimitRange");
    const Object old = before != nullptr ? *before : Object{};
    if (is_a_range ? old.root["spec"].same_as(object.root["spec"])
                   : !object.is("", "Namespace") || level_in(object) == level_in(old))
      return;
    Influence influence{
        remark_on(object.origin, "it changes the rules for workloads that are there already, which is not modelled"),
        {object.origin},
        Sway::Rewrites};
    for (const Workload& workload : cluster_.workloads) {
      if (workload.origin.name_space == (is_a_range ? object.origin.name_space : object.origin.name))
        influence.targets.push_back(workload.origin);
    }
    notes_.influences.push_back(std::move(influence));
  }

  // These become constants of the model.
  [[nodiscard]] bool is_fixed_for_a_run(const Object& object) const {
    return is_of_the_machines(object) || (object.is("apps", "DaemonSet") && survey_.takes_daemon_sets_for_room());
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
    if (is_a_scaling_policy(object)) {
      if (!is_same) {
        notes_.influences.push_back(
            {.remark = remark_on(object.origin, "not modelled, as no event can add or change one"),
             .causes = {object.origin},
             .sway = Sway::Rewrites,
             .selectors = {{Term{}}}});
      }
      return false;
    }
    const size_t event = reading.applied_by.value();
    if (app_kind(object) && owners.owner_of(object) != nullptr) return false;
    if (before != nullptr && !is_hook(object) && !is_hook(*before)) check_immutable_fields(*before, reading);
    if (app_kind(object)) {
      if (before != nullptr) doubt_merged_fields(*before, reading);
      // Even an unchanged app undoes what another event has done to it. What it lacks has been reported.
      Notes repeated;
      return apps_.apply({object, reading.kubernetes, is_same ? repeated : notes_, event, survey_}, event);
    }
    if (is_run_anew(object)) return apply_hook(reading, before, owners);
    if (is_workload(object)) return !is_same && apply_workload(reading, before, owners);
    if (is_budget(object)) return apply_budget(reading, before);
    if (is_guard(object)) return add_guard(reading, before, cluster_);
    if (is_custom_resource(reading)) return !is_same && apply_custom_resource(reading, before);
    if (!is_same) doubt_new_rules(reading, before);
    others.add(reading);
    return note_lost_keys(object, before);
  }

  bool note_lost_keys(const Object& object, const Object* before) {
    if (before == nullptr || !is_a_plain_referent(object) || !has_lost_a_key({*before, object.root})) return false;
    losses_.push_back({*before, object.root});
    return true;
  }

  bool apply_custom_resource(const Reading& reading, const Object* before) {
    if (before != nullptr) mark_deleted(cluster_.customs, reading.object.origin, reading.applied_by.value());
    add_custom_resource(reading, cluster_);
    return true;
  }

  bool apply_hook(const Reading& reading, const Object* before, const Owners& owners) {
    const Object& hook = reading.object;
    const auto is_its_last_run = [&](const Workload& workload) { return is_same_name(workload.origin, hook.origin); };
    if (before != nullptr && !goes_once_it_succeeds(*before) && !makes_way_for_its_next_run(hook) &&
        (before->is_stamped() || std::ranges::any_of(cluster_.workloads, is_its_last_run))) {
      refuse_update(hook, hook.root["metadata"]["name"], "is that of the hook's last run, which is still there",
                    "add before-hook-creation to its delete policy");
    }
    return apply_workload(reading, nullptr, owners);
  }

  bool apply_budget(const Reading& reading, const Object* before) {
    if (before != nullptr) {
      if (before->root["spec"].same_as(reading.object.root["spec"])) return false;
      mark_deleted(cluster_.budgets, reading.object.origin, reading.applied_by.value());
    }
    add_budget(reading, cluster_);
    return true;
  }

  static bool keep_running(const Reading& reading, const Object& before) {
    const Field spec = reading.object.root["spec"];
    if (!spec.same_as(before.root["spec"])) reading.doubt(spec.key_span(), "a change to it as it runs is not modelled");
    return false;
  }

  bool apply_workload(const Reading& reading, const Object* before, const Owners& owners) {
    const Object& object = reading.object;
    if (before != nullptr && !object.is("batch", "CronJob")) {
      if (is_syncing_) return keep_running(reading, *before);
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
  std::vector<Loss> losses_;
  Survey survey_;
  AppReader& apps_;
  Releases& releases_;
  Cluster& cluster_;
  Notes& notes_;
  bool is_syncing_ = false;
};

}  // namespace

void apply_events(const std::vector<Event>& events, const std::vector<Object>& objects, const Survey& survey,
                  AppReader& apps, Releases& releases, Cluster& cluster, Notes& notes) {
  if (events.empty()) return;
  EventReader reader(objects, survey, apps, releases, cluster, notes);
  for (const Event& event : events) reader.add(event);
  reader.doubt_losses();
  apps.doubt_new_strategies(notes);
  apps.drop_idle_changes();
}

}  // namespace kr::kube
