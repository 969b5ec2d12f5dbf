#include "kube/objects/workloads/stages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/guards/guards.hpp"
#include "kube/objects/pods/pod_doubts.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/workloads/apps.hpp"
#include "kube/objects/workloads/budgets.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

bool is_in_the_model(const Object* object) {
  return is_workload_kind(object->origin.kind) || is_budget(*object) || is_guard(*object) ||
         !is_built_in(object->group);
}

bool uses(const Workload& workload, const Origin& claim) {
  const auto makes_it = [&](const ClaimRequest& from) {
    return claim.name.starts_with(fmt::format("{}-{}-", from.origin.name, workload.origin.name));
  };
  return workload.origin.name_space == claim.name_space &&
         (std::ranges::count(workload.pod.claim_names, claim.name) > 0 ||
          std::ranges::any_of(workload.pod.claim_templates, makes_it));
}

// A claim can have a given volume without its class. One that was bound earlier keeps its volume.
bool gets_its_class_too_late(const ClaimRequest& claim, const Origin& user, const Storage& storage, const Plan& plan) {
  const Identity wanted{"StorageClass", "", claim.class_name.value_or("")};
  const auto is_of_it = [&](const auto& volume) { return volume.second.class_name == claim.class_name; };
  return claim.volume_name.empty() && !untimeliness(wanted, user, plan.turns).empty() &&
         !plan.turns.at(wanted).gone_by && std::ranges::none_of(storage.volumes, is_of_it);
}

void note_late_classes(Workload& workload, const Storage& storage, const Plan& plan) {
  PodTemplate& pod = workload.pod;
  std::vector<ClaimRequest> claims = pod.claim_templates;
  claims.insert(claims.end(), pod.ephemeral_claims.begin(), pod.ephemeral_claims.end());
  for (const std::string& name : pod.claim_names) {
    const auto given = storage.claims.find(workload.origin.name_space + "/" + name);
    if (given != storage.claims.end()) claims.push_back(given->second);
  }
  for (const ClaimRequest& claim : claims) {
    if (!pod.start_obstacle.empty() || !gets_its_class_too_late(claim, workload.origin, storage, plan)) continue;
    pod.start_obstacle = printable(fmt::format(
        "the StorageClass {} of its claim {} comes only in a later stage of the release, which waits for it",
        storage.class_of(claim), claim.origin.name));
  }
}

}  // namespace

void Releases::install(const Plan& plan, const Read& read) {
  for (const Object* object : plan.unstaged) read(*object, {});
  follow(plan, {.kind = EventKind::Installs}, read);
}

void Releases::apply(const Plan& plan, const ClusterEvent& event, const Read& read) {
  const size_t first = cluster_.events.size();
  if (plan.stages.empty() || std::ranges::any_of(plan.unstaged, is_in_the_model)) cluster_.events.push_back(event);
  for (const Object* object : plan.unstaged) read(*object, first);
  follow(plan, event, read);
}

void Releases::follow(const Plan& plan, const ClusterEvent& pattern, const Read& read) {
  std::map<std::string, Progress> releases;
  for (const Stage& stage : plan.stages) {
    Progress& progress = releases[stage.release];
    const bool is_due_an_event = progress.waits || (!progress.event && pattern.kind != EventKind::Installs);
    if (is_due_an_event && std::ranges::any_of(stage.objects, is_in_the_model)) begin(stage, pattern, progress);
    for (const Object* object : stage.objects) {
      const size_t first_workload = cluster_.workloads.size();
      if (progress.event && is_run_anew(*object)) mark_deleted(cluster_.workloads, object->origin, *progress.event);
      read(*object, progress.event);
      note_waits(stage, *object, first_workload, progress);
      for (size_t index = first_workload; index < cluster_.workloads.size(); ++index) {
        note_late_classes(cluster_.workloads[index], cluster_.storage, plan);
        if (!progress.obstacle.empty()) cluster_.workloads[index].pod.refusal = progress.obstacle;
      }
    }
    if (stage.awaits_apps) note_unbound_claims(stage, plan, progress);
  }
  tell_of(plan);
}

void Releases::begin(const Stage& stage, ClusterEvent event, Progress& progress) {
  const size_t index = cluster_.events.size();
  event.name = printable(event.name.empty() ? stage.name : fmt::format("{} of {}", stage.name, event.name));
  event.release = numbers_.emplace(stage.release, numbers_.size()).first->second;
  event.is_by_helm = stage.is_by_helm;
  cluster_.events.push_back(std::move(event));
  for (const size_t workload : progress.workloads) cluster_.workloads[workload].awaited_by.insert(index);
  for (const size_t app : std::exchange(progress.apps, {})) cluster_.apps[app].awaited_by.insert(index);
  // A hook's next run takes the place of this one.
  std::erase_if(progress.workloads, [&](size_t workload) {
    const Workload& earlier = cluster_.workloads[workload];
    return earlier.awaited == Awaited::Ready || std::ranges::any_of(stage.objects, [&](const Object* object) {
             return is_same_name(object->origin, earlier.origin);
           });
  });
  progress.event = index;
  progress.waits = false;
}

void Releases::note_waits(const Stage& stage, const Object& object, size_t first_workload, Progress& progress) {
  const auto is_it = [&](const App& app) { return is_same_name(app.origin, object.origin); };
  if (app_kind(object) && stage.awaits_apps) {
    const auto app = std::ranges::find_if(cluster_.apps, is_it);
    if (app != cluster_.apps.end()) progress.apps.push_back(app - cluster_.apps.begin());
    progress.waits = progress.waits || app != cluster_.apps.end();
  }
  if (first_workload + 1 != cluster_.workloads.size() || !(object.is("batch", "Job") || object.is("", "Pod"))) return;
  Workload& workload = cluster_.workloads.back();
  const bool must_end = workload.pod.restart_policy != "Always" || is_hook(object);
  if (!(must_end ? stage.awaits_jobs : stage.awaits_apps)) return;
  workload.awaited = must_end ? Awaited::Succeeded : Awaited::Ready;
  workload.is_waited_on = !must_end;
  progress.workloads.push_back(first_workload);
  progress.waits = true;
}

// Both tools wait for a claim to be bound, as they do for an app to be up.
void Releases::note_unbound_claims(const Stage& stage, const Plan& plan, Progress& progress) {
  const Storage& storage = cluster_.storage;
  for (const Object* object : stage.objects) {
    if (!object->is("", "PersistentVolumeClaim")) continue;
    const std::string name = qualified_name(object->origin);
    const ClaimRequest& claim = storage.claims.at(name);
    const auto is_kept_for_it = [&](const auto& volume) { return volume.second.reserved_for == name; };
    const auto is_a_user = [&](const Workload& workload) { return uses(workload, object->origin); };
    if (!claim.volume_name.empty() || std::ranges::any_of(cluster_.workloads, is_a_user) ||
        std::ranges::any_of(storage.volumes, is_kept_for_it))
      continue;
    const bool lacks_its_class = gets_its_class_too_late(claim, object->origin, storage, plan);
    if (lacks_its_class || storage.waits_for_pod(storage.class_of(claim))) {
      progress.obstacle = printable(fmt::format(
          "or rather, is never asked for one: its release never gets that far, as it waits for {} to be bound, which "
          "waits for {}",
          cited(object->origin), lacks_its_class ? "a StorageClass of a later stage" : "its first pod"));
    } else if (!storage.classes.contains(storage.class_of(claim))) {
      assume_once(
          printable(fmt::format("The claim {} is bound before it has a pod, which WaitForFirstConsumer would prevent.",
                                object->origin.name)),
          notes_);
    }
  }
}

void Releases::tell_of(const Plan& plan) {
  std::vector<std::string> names;
  for (const Object* object : plan.left_out) {
    if (is_workload_kind(object->origin.kind)) names.push_back(object->origin.kind + " " + object->origin.name);
  }
  if (!names.empty())
    assume_once(
        printable(fmt::format("These hooks are for some other occasion, and are not run: {}.", abridged(names))),
        notes_);
  const auto is_hasty = [](const Stage& stage) { return stage.is_by_helm && !stage.awaits_jobs && !stage.awaits_apps; };
  const auto runs_a_pod = [](const Stage& stage) {
    return stage.is_by_helm && stage.is_post_hook && is_workload_kind(stage.objects.front()->origin.kind);
  };
  if (std::ranges::any_of(plan.stages, is_hasty) && std::ranges::any_of(plan.stages, runs_a_pod))
    assume_once("Helm does not wait for the apps before its last hooks; with --wait it does, so set helm_wait=true.",
                notes_);
}

}  // namespace kr::kube
