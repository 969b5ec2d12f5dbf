#include "kube/objects/events/changes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/fixtures.hpp"
#include "kube/objects/guards/guards.hpp"
#include "kube/objects/pods/pod_security.hpp"
#include "kube/objects/repeats.hpp"
#include "kube/objects/validation/immutable_fields.hpp"
#include "kube/objects/workloads/apps.hpp"
#include "kube/objects/workloads/budgets.hpp"
#include "kube/objects/workloads/hooks.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

[[noreturn]] void refuse_change(const Object& object, std::string_view verb, std::string hint) {
  const Origin& origin = object.origin;
  refuse("bad-event",
         fmt::format("an event cannot {} {}{}{}", verb, origin.kind, origin.name.empty() ? "" : " ", origin.name),
         object.root.span(), std::move(hint));
}

bool keep_running(const Reading& reading, const Object& before) {
  const Field spec = reading.object.root["spec"];
  if (!spec.same_as(before.root["spec"])) reading.doubt(spec.key_span(), "a change to it as it runs is not modelled");
  return false;
}

}  // namespace

// Pods that are made later, from the templates that are there already, would be held to it too.
void Changes::doubt_new_rules(const Reading& reading, const Object* before) {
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

void Changes::doubt_if_claim_returns(const Object& object) {
  const Origin& claim = object.origin;
  if (!object.is("", "PersistentVolumeClaim") || !ledger_.deletions.contains(identity_of(claim))) return;
  // A workload that mounts it may be yet to be read.
  notes_.influences.push_back(
      {.remark = remark_on(claim, "an event makes it again once it is deleted, which is not modelled"),
       .causes = {claim},
       .sway = Sway::Rewrites,
       .selectors = {{Term{}}}});
}

// These become constants of the model.
bool Changes::is_fixed_for_a_run(const Object& object) const {
  return is_of_the_machines(object) || (object.is("apps", "DaemonSet") && ledger_.survey.takes_daemon_sets_for_room());
}

bool Changes::apply(const Reading& reading, const Object* before) {
  const Object& object = reading.object;
  const bool is_same = before != nullptr && is_unchanged(*before, object);
  if (is_fixed_for_a_run(object) || (before != nullptr && is_fixed_for_a_run(*before))) {
    if (is_same) return false;
    refuse_change(object, before == nullptr ? "add" : "change",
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
  if (app_kind(object) && owners_.owner_of(object) != nullptr) return false;
  if (before != nullptr && !is_hook(object) && !is_hook(*before)) check_immutable_fields(*before, reading);
  if (app_kind(object)) {
    if (before != nullptr) doubt_merged_fields(*before, reading);
    // Even an unchanged app undoes what another event has done to it. What it lacks has been reported.
    Notes repeated;
    return ledger_.apps.apply({object, reading.kubernetes, is_same ? repeated : notes_, event, ledger_.survey}, event);
  }
  if (is_run_anew(object)) return apply_hook(reading, before);
  if (is_workload(object)) return !is_same && apply_workload(reading, before);
  if (is_budget(object)) return apply_budget(reading, before);
  if (is_guard(object)) return add_guard(reading, before, cluster_);
  if (is_custom_resource(reading)) {
    if (!is_same) add_custom_resource(reading, cluster_);
    return !is_same;
  }
  if (before == nullptr) doubt_if_claim_returns(object);
  if (!is_same) doubt_new_rules(reading, before);
  others_.add(reading);
  return note_lost_keys(object, before);
}

bool Changes::note_lost_keys(const Object& object, const Object* before) {
  if (before == nullptr || !is_a_plain_referent(object) || !has_lost_a_key({*before, object.root})) return false;
  ledger_.losses.push_back({*before, object.root});
  return true;
}

bool Changes::apply_hook(const Reading& reading, const Object* before) {
  const Object& hook = reading.object;
  const auto is_its_last_run = [&](const Workload& workload) { return is_same_name(workload.origin, hook.origin); };
  if (before != nullptr && !goes_once_it_succeeds(*before) && !makes_way_for_its_next_run(hook) &&
      (before->is_stamped() || std::ranges::any_of(cluster_.workloads, is_its_last_run))) {
    refuse_update(hook, hook.root["metadata"]["name"], "is that of the hook's last run, which is still there",
                  "add before-hook-creation to its delete policy");
  }
  return apply_workload(reading, nullptr);
}

bool Changes::apply_budget(const Reading& reading, const Object* before) {
  if (before != nullptr) {
    if (before->root["spec"].same_as(reading.object.root["spec"])) return false;
    mark_deleted(cluster_.budgets, reading.object.origin, reading.applied_by.value());
  }
  add_budget(reading, cluster_);
  return true;
}

bool Changes::apply_workload(const Reading& reading, const Object* before) {
  const Object& object = reading.object;
  if (before != nullptr && !object.is("batch", "CronJob")) {
    if (is_syncing_) return keep_running(reading, *before);
    refuse_change(
        object, "change",
        fmt::format("it differs from the one at {}; give it a new name to add it", place(before->root.span())));
  }
  const size_t daemons = cluster_.daemons.size();
  const size_t workloads = cluster_.workloads.size();
  add_workload(reading, owners_, cluster_);
  if (cluster_.daemons.size() != daemons) {
    refuse_change(object, "add the DaemonSet or mirror", "such a pod only has room set aside, for the whole run");
  }
  return cluster_.workloads.size() != workloads;
}

}  // namespace kr::kube
