#include "kube/scenario/roster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/references.hpp"
#include "kube/remedies/inventory.hpp"

namespace kr::kube {

Roster::Roster(const Subject& subject) {
  if (!subject.take_inventory) return;
  const std::shared_ptr<const Inventory> inventory = subject.take_inventory();
  const Cluster& cluster = inventory->cluster();
  objects_ = named_objects(cluster);
  const auto add = [&](const Origin& origin) {
    const auto is_it = [&](const Origin& other) { return is_same_name(origin, other); };
    if (!origin.kind.empty() && std::ranges::none_of(objects_, is_it)) objects_.push_back(origin);
  };
  for (const App& app : cluster.apps) add(app.origin);
  for (const Daemon& daemon : cluster.daemons) add(daemon.origin);
  for (const Node& node : cluster.nodes) add(node.origin);

  const auto is_generated = [](const Spot& version) { return version->operator[]("metadata")["name"].empty(); };
  std::ranges::copy_if(objects_, std::back_inserter(namesakes_), [&](const Origin& origin) {
    return std::ranges::count_if(inventory->versions(origin), is_generated) > 1;
  });
}

Origin Roster::find(const Setting& reference) const {
  const std::string& text = reference.text;
  if (std::ranges::count(text, '/') > 2 || text.ends_with('/') || text.find("//") != std::string::npos) {
    refuse("bad-value", fmt::format("'{}' is not KIND/NAME or KIND/NAMESPACE/NAME", text), reference.span,
           "write it as in Deployment/web, or Deployment/shop/web");
  }
  Origin found = find_object(reference, objects_);
  if (std::ranges::count(namesakes_, found) > 0) {
    refuse("ambiguous-object", fmt::format("{} is the generateName of several objects", text), reference.span,
           "give each a generateName of its own");
  }
  return found;
}

}  // namespace kr::kube
