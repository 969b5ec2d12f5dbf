#include "kube/remedies/alterations.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "kube/objects/fixtures.hpp"
#include "kube/objects/workloads/hooks.hpp"
#include "kube/remedies/patch.hpp"

namespace kr::kube {
namespace {

bool is_private(const Field& field) {
  return is_one_of(field.key(),
                   {"annotations", "args", "binaryData", "command", "data", "env", "httpHeaders", "stringData"});
}

// Only the fields of workloads and their like are known well enough to tell which are harmless.
bool may_show_values_of(const Object& object) {
  return is_workload_kind(object.origin.kind) ||
         is_one_of(object.origin.kind, {"HorizontalPodAutoscaler", "LimitRange", "Namespace", "Node",
                                        "PersistentVolumeClaim", "PodDisruptionBudget", "ResourceQuota", "Service"});
}

std::optional<std::string> value_at(const Spot& spot) {
  const std::optional<std::string> value = spot.cite().value;
  const bool is_safe = may_show_values_of(spot.object()) && !is_private(spot.field()) &&
                       value.value_or("").find("annotations: ") == std::string::npos;
  return value && !is_safe ? "..." : value;
}

void compare(const Spot& old, const Spot& now, std::vector<Alteration>& found) {
  if (old->same_as(now.field())) return;
  const bool may_descend = old->type() == now->type() && !is_private(now.field());
  if (may_descend && now->is_mapping()) {
    for (const Spot& member : now.members()) compare(old[member->key()], member, found);
    for (const Spot& member : old.members()) {
      if (!now[member->key()]) compare(member, now[member->key()], found);
    }
  } else if (may_descend && !now->is_scalar() && old->items().size() == now->items().size()) {
    const std::vector<Spot> olds = old.items();
    const std::vector<Spot> news = now.items();
    for (size_t index = 0; index < news.size(); ++index) compare(olds[index], news[index], found);
  } else {
    found.push_back({now.cite(), value_at(old)});
    found.back().field.value = value_at(now);
  }
}

}  // namespace

std::vector<Alteration> alterations_between(const std::vector<Object>& before, const std::vector<Object>& after) {
  const auto key_of = [](const Object& object) { return std::pair(identity_of(object.origin), occasion_of(object)); };
  std::map<std::pair<Identity, std::string>, const Object*> olds;
  for (const Object& object : before) olds.emplace(key_of(object), &object);
  std::vector<Alteration> found;
  for (const Object& object : after) {
    const auto old = olds.extract(key_of(object));
    if (old.empty()) {
      found.push_back({.field = {object.origin}, .is_added = true});
    } else if (!is_unchanged(*old.mapped(), object)) {
      compare(Spot(*old.mapped()), Spot(object), found);
    }
  }
  for (const auto& [key, old] : olds) found.push_back({.field = {old->origin}, .is_removed = true});
  return found;
}

}  // namespace kr::kube
