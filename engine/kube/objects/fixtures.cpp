#include "kube/objects/fixtures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/nodes/kubelet.hpp"
#include "kube/objects/scalers/autoscaler.hpp"
#include "kube/objects/scalers/descheduler.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/workloads/hpas.hpp"

namespace kr::kube {

bool is_of_the_machines(const Object& object) {
  return object.is("", "Node") || kubelet_configuration(object) || is_autoscaler(object);
}

bool is_a_scaling_policy(const Object& object) {
  return is_hpa(object) || is_node_pool(object) || descheduler_policy(object);
}

void take_fixtures_from(const std::vector<Object>& synced, std::vector<Object>& objects, Notes& notes) {
  const auto is_a_fixture = [](const Object& object) {
    return is_of_the_machines(object) || is_a_scaling_policy(object);
  };
  std::vector<std::string> changed;
  for (const Object& object : synced) {
    const auto is_as_it_was = [&](const Object& old) {
      return is_same_object(old, object) && is_unchanged(old, object);
    };
    if (is_a_fixture(object) && std::ranges::none_of(objects, is_as_it_was)) changed.push_back(cited(object.origin));
  }
  std::erase_if(objects, [&](const Object& old) {
    const auto replaces_it = [&](const Object& object) { return is_same_object(old, object); };
    return is_a_fixture(old) && (!old.is_stamped() || std::ranges::any_of(synced, replaces_it));
  });
  std::ranges::copy_if(synced, std::back_inserter(objects), is_a_fixture);
  if (!changed.empty())
    notes.assumptions.push_back(fmt::format("These are as the sync has them, from the start: {}.", abridged(changed)));
}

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

}  // namespace kr::kube
