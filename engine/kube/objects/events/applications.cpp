#include "kube/objects/events/applications.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/events/changes.hpp"
#include "kube/objects/events/deletions.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/repeats.hpp"
#include "kube/objects/validation/immutable_fields.hpp"
#include "kube/objects/validation/validation.hpp"
#include "kube/objects/workloads/apps.hpp"
#include "kube/objects/workloads/stages.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

using Referents = std::map<Identity, Field>;

// A dump has much that belongs to no release, so nothing of one is pruned.
std::vector<Origin> left_behind_by(const std::vector<Object>& applied, const Ledger& ledger) {
  std::set<Identity> kept;
  for (const Object& object : applied) kept.insert(identity_of(object.origin));
  std::vector<Origin> gone;
  for (const Object& old : ledger.objects) {
    const bool is_kept = old.root["metadata"]["annotations"]["helm.sh/resource-policy"].text() == "keep";
    if (!kept.contains(identity_of(old.origin)) && !old.is_stamped() && !is_hook(old) && !is_kept)
      gone.push_back(old.origin);
  }
  return gone;
}

// A hook that is not run now is there only if an earlier run has left it.
void leave_as_it_was(const Object& hook, const Referents& earlier, Ledger& ledger) {
  Referents& now = ledger.survey.referents;
  const std::optional<Identity> referent = referent_given_by(hook);
  if (!referent) return;
  const Object* before = ledger.namesake_of(hook);
  now.erase(*referent);
  if (before != nullptr && earlier.contains(*referent) && (before->is_stamped() || !goes_once_it_succeeds(*before)))
    now.emplace(*referent, earlier.at(*referent));
}

// A workload that later stages wait for meets the old versions of their objects. Returns the new ones.
Referents hold_back(const Object& object, const Plan& plan, const Referents& earlier, Ledger& ledger) {
  Referents upcoming;
  if (!is_workload_kind(object.origin.kind)) return upcoming;
  for (const Object* later : held_back_by(object, plan)) {
    const std::optional<Identity> referent = referent_given_by(*later);
    if (referent && earlier.contains(*referent))
      upcoming.emplace(*referent, std::exchange(ledger.survey.referents[*referent], earlier.at(*referent)));
  }
  return upcoming;
}

void check_growth_of(const Object& claim, const std::vector<Object>& applied, Ledger& ledger) {
  const Object* before = claim.is("", "PersistentVolumeClaim") && !is_hook(claim) ? ledger.namesake_of(claim) : nullptr;
  if (before == nullptr) return;
  const ClaimRequest& request = ledger.cluster.storage.claims.at(qualified_name(claim.origin));
  const auto is_its_class = [&](const Object& object) {
    return object.is("storage.k8s.io", "StorageClass") &&
           object.origin.name == ledger.cluster.storage.class_of(request);
  };
  const auto newer = std::ranges::find_if(applied, is_its_class);
  const auto older = std::ranges::find_if(ledger.objects, is_its_class);
  const Object* given = newer != applied.end() ? &*newer : older != ledger.objects.end() ? &*older : nullptr;
  if (given != nullptr ? !given->root["allowVolumeExpansion"].boolean() : request.class_name == "")
    refuse_growth(*before, claim);
}

void refuse_deleted_namespace(const Object& object, const Ledger& ledger) {
  const std::string& name = object.is("", "Namespace") ? object.origin.name : object.origin.name_space;
  if (!ledger.has_deleted_namespace(name)) return;
  refuse("bad-event",
         fmt::format("an event cannot apply {} {}, as an earlier one deletes the namespace {}", object.origin.kind,
                     object.origin.name, name),
         object.root.span(), "give the event that deletes the namespace last");
}

// A name is taken again only after the event that freed it.
void keep_order(const Origin& object, size_t event, Ledger& ledger) {
  ledger.applications[object.name_space].insert(event);
  const auto deletion = ledger.deletions.find(identity_of(object));
  if (deletion == ledger.deletions.end()) return;
  ledger.cluster.events.at(event).follows.insert(deletion->second);
  ledger.deletions.erase(deletion);
}

// The two counts are those of the notes before the event was read.
[[noreturn]] void refuse_idle_event(const Event& event, size_t ignored, size_t influences, Notes& notes) {
  if (notes.influences.size() > influences) notes.ignored.push_back(notes.influences[influences].remark);
  refuse("bad-event", fmt::format("applying '{}' changes nothing that is modelled", event.file), event.span,
         notes.ignored.size() == ignored ? "each of its objects is there already, or cannot change a verdict"
                                         : notes.ignored[ignored]);
}

}  // namespace

void add_application(const Event& event, Ledger& ledger) {
  Survey& survey = ledger.survey;
  Cluster& cluster = ledger.cluster;
  Notes& notes = ledger.notes;
  const std::vector<Object> applied =
      read_applied_objects(event.documents, survey.usual_namespace, cluster.kubernetes, notes);
  Owners owners;
  owners.add(ledger.objects);
  owners.add(applied);
  const size_t ignored = notes.ignored.size();
  const size_t influences = notes.influences.size();
  const size_t first = ledger.next_event();
  for (const Object& object : applied) {
    validate({object, cluster.kubernetes, notes, first, survey});
    refuse_deleted_namespace(object, ledger);
  }
  const Plan plan = plan_for(
      applied, [&](const Object& object) { return ledger.namesake_of(object) != nullptr; },
      [](const Object&) { return false; }, survey.helm_waits);
  for (const Object& object : applied) check_growth_of(object, applied, ledger);
  const Referents earlier = survey.referents;
  survey.enforce(applied);
  for (const Object* hook : never_applied(plan)) leave_as_it_was(*hook, earlier, ledger);
  survey.turns = plan.turns;
  const std::vector<Origin> gone = event.prunes ? left_behind_by(applied, ledger) : std::vector<Origin>();
  Changes changes(ledger, owners, event.prunes);
  bool has_changed = false;
  size_t last_stage = first;  // That has more than hooks.
  std::vector<std::pair<Origin, size_t>> stages;
  const auto apply = [&](const Object& object, std::optional<size_t> stage) {
    Object* const before = ledger.namesake_of(object);
    stages.emplace_back(object.origin, stage.value_or(first));
    if (!is_hook(object)) last_stage = std::max(last_stage, stage.value_or(first));
    Referents upcoming = hold_back(object, plan, earlier, ledger);
    has_changed |= changes.apply({object, cluster.kubernetes, notes, stage.value_or(first), survey}, before);
    for (auto& [referent, root] : upcoming) survey.referents[referent] = std::move(root);
    (before == nullptr ? ledger.objects.emplace_back() : *before) = object;
  };
  ledger.releases.apply(plan, {.name = event.file, .span = event.span}, apply);
  changes.report();
  const auto may_be_read = [&](const Object& object) {
    return ledger.survey.models_custom_resources && is_one_of(object.origin.kind, {"ConfigMap", "Secret", "Service"});
  };
  if (!has_changed && !event.prunes && std::ranges::none_of(applied, may_be_read)) {
    ledger.apps.refuse_new_strategy(first);
    refuse_idle_event(event, ignored, influences, notes);
  }
  if (event.prunes && last_stage == ledger.next_event())
    cluster.events.push_back({.name = event.file, .span = event.span});
  for (const auto& [object, stage] : stages) keep_order(object, stage, ledger);
  for (const Origin& origin : gone) delete_object(origin, last_stage, true, ledger);
  ledger.tell_of(event.file + (event.prunes ? " is applied, and what it lacks is deleted," : " is applied"));
}

}  // namespace kr::kube
