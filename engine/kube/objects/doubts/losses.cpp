#include "kube/objects/doubts/losses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/pods/pod_references.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/validation/validation_rules.hpp"
#include "kube/objects/workloads/hooks.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {
namespace {

using Reference = PodReference<Field>;

std::vector<Reference> needs_of(const Object& workload, const std::vector<Object>& objects) {
  const Field spec = pod_in(workload)["spec"];
  std::vector<Reference> needs = needed_to_start(spec, all_containers(spec));
  needs.insert(needs.end(), {{"ServiceAccount", account_of(spec)},
                             {"PriorityClass", spec["priorityClassName"]},
                             {"RuntimeClass", spec["runtimeClassName"]}});
  const auto need_the_class_of = [&](const Field& claim) {
    needs.push_back({"StorageClass", claim["spec"]["storageClassName"]});
  };
  std::ranges::for_each(workload.root["spec"]["volumeClaimTemplates"].items(), need_the_class_of);
  for (const Field& volume : spec["volumes"].items()) {
    const Field name = volume["persistentVolumeClaim"]["claimName"];
    needs.push_back({"PersistentVolumeClaim", name});
    need_the_class_of(volume["ephemeral"]["volumeClaimTemplate"]);
    const Origin claim{"PersistentVolumeClaim", name.text(), workload.origin.name_space};
    const auto given =
        std::ranges::find_if(objects, [&](const Object& each) { return is_same_name(each.origin, claim); });
    if (given != objects.end() && !given->is_stamped()) need_the_class_of(given->root);
  }
  return needs;
}

bool is_hit_by(const Loss& loss, const Object& workload, const std::vector<Object>& objects) {
  const Origin& lost = loss.before.origin;
  if (lost.kind == "Namespace") return workload.origin.name_space == lost.name;
  if (!lost.kind.ends_with("Class") && workload.origin.name_space != lost.name_space) return false;
  const auto is_gone = [&](const Field& key) {
    return has_key(loss.before.root, key.text()) && !has_key(loss.after, key.text());
  };
  return std::ranges::any_of(needs_of(workload, objects), [&](const Reference& need) {
    return need.kind == lost.kind && need.name.text() == lost.name &&
           (!loss.after || std::ranges::any_of(need.keys, is_gone));
  });
}

}  // namespace

bool has_lost_a_key(const Loss& loss) {
  const auto is_gone = [&](const Field& entry) { return !has_key(loss.after, entry.key()); };
  return std::ranges::any_of(stores_of(loss.before.root), [&](const Field& store) {
    return store.is_mapping() && std::ranges::any_of(store.members(), is_gone);
  });
}

void doubt_loss(const Loss& loss, const std::vector<Object>& objects, const Cluster& cluster, Notes& notes) {
  const Origin& lost = loss.before.origin;
  if (is_in_every_namespace(lost.kind, lost.name) || is_workload_kind(lost.kind)) return;
  const char* what = loss.after ? "removes a key that new pods need" : "deletes it, though new pods need it";
  Influence influence{remark_on(lost, fmt::format("an event {}, which is not modelled", what)), {lost}};
  for (const Object& object : objects) {
    // A hook has had its turn, and an owner stands for what it has made.
    if (is_workload_kind(object.origin.kind) && is_built_in(object.group) && !(loss.after && is_run_anew(object)) &&
        !controller_of(object.root["metadata"]) && is_hit_by(loss, object, objects))
      influence.targets.push_back(object.origin);
  }
  for (const Webhook& webhook : cluster.webhooks) {
    if (webhook.deleted_by.empty() && is_same_name(webhook.backend.origin, lost))
      influence.selectors.push_back(webhook.covers);
  }
  if (!influence.targets.empty() || !influence.selectors.empty()) notes.influences.push_back(std::move(influence));
}

}  // namespace kr::kube
