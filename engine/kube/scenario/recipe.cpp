#include "kube/scenario/recipe.hpp"

#include <algorithm>
#include <memory>

#include "kube/objects/groups.hpp"
#include "kube/objects/made_up_nodes.hpp"
#include "kube/objects/node_pools.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/slots.hpp"
#include "kube/remedies/inventory.hpp"
#include "kube/tables/parts.hpp"
#include "kube/tables/victims.hpp"

namespace kr::kube {

std::vector<Cap> lay_out(Cluster& cluster, const Recipe& recipe, Notes& notes) {
  take_nodes(recipe.nodes, cluster, notes);
  // Nodes that are given or counted decide how far replicas can be capped. Others are made up to suit what is left.
  if (recipe.nodes.count) cluster.nodes = make_up_nodes(cluster, recipe.nodes, notes);
  std::vector<Cap> caps =
      cap_replicas(cluster, recipe.choices.scope.max_replicas, recipe.choices.settings, recipe.base.properties);
  if (cluster.nodes.empty() && cluster.pools.empty()) cluster.nodes = make_up_nodes(cluster, recipe.nodes, notes);
  if (!cluster.nodes.empty()) {
    complete_sizes(recipe.nodes, cluster, notes);
    form_groups(cluster, recipe.choices.scope.new_nodes_per_group, notes);
  }
  if (!cluster.pools.empty()) {
    fill_node_pools(recipe.choices.scope.new_nodes_per_group, cluster, notes);
    check_node_names(cluster);
  }
  mark_victims(cluster);
  warn_of_wide_jobs(cluster, notes);
  return caps;
}

namespace {

bool is_checked(const Origin& workload, const std::vector<Part>& parts) {
  return std::ranges::any_of(parts, [&](const Part& part) {
    return std::ranges::any_of(part.workloads, [&](const Origin& each) { return is_same_name(each, workload); });
  });
}

std::string describe_choice(const std::vector<Part>& parts) {
  Part all;
  for (const Part& part : parts)
    all.workloads.insert(all.workloads.end(), part.workloads.begin(), part.workloads.end());
  return "Only the chosen workloads, and those that can affect them, are checked: " + describe(all) + ".";
}

// `wanted`, unless it is empty, takes the place of the recipe's workloads.
Subject follow(const Recipe& recipe, std::vector<Origin> wanted) {
  Subject subject = recipe.base;
  Notes notes{.ignored = std::move(subject.ignored)};
  Cluster cluster = read_cluster(recipe.manifests, recipe.choices, notes);
  if (wanted.empty() && !recipe.workloads.empty()) {
    const std::vector<Origin> candidates = named_objects(cluster);
    for (const Setting& reference : recipe.workloads) wanted.push_back(find_object(reference, candidates));
  }
  // A cap may drop the very pod that was chosen.
  wanted = workloads_behind(wanted, cluster);
  std::vector<Cap> caps = lay_out(cluster, recipe, notes);
  if (cluster.autoscaler) subject.settings.merge(cluster.autoscaler->settings);
  if (cluster.kubelet) subject.settings.merge(cluster.kubelet->settings);
  subject.parts = divide(cluster, {recipe.is_separable, recipe.splits, wanted, subject.settings}, notes);
  if (!wanted.empty()) notes.assumptions.push_back(describe_choice(subject.parts));
  std::erase_if(caps, [&](const Cap& cap) { return !wanted.empty() && !is_checked(cap.app, subject.parts); });
  if (!caps.empty()) subject.limits.push_back(describe_caps(caps, recipe.choices.scope.max_replicas));

  subject.assumptions = std::move(notes.assumptions);
  subject.ignored = std::move(notes.ignored);
  subject.warnings = std::move(notes.warnings);
  return subject;
}

std::shared_ptr<const Inventory> inventory_of(const Recipe& recipe) {
  Notes already_made;
  Cluster cluster = read_cluster(recipe.manifests, recipe.choices, already_made);
  std::vector<App> uncapped = cluster.apps;
  lay_out(cluster, recipe, already_made);
  cluster.apps = std::move(uncapped);
  std::vector<Object> objects = read_objects(recipe.manifests);
  for (const Event& event : recipe.choices.events) {
    std::ranges::move(read_objects(event.documents), std::back_inserter(objects));
  }
  for (Object& object : read_objects(recipe.nodes.documents)) {
    if (object.is("", "Node")) objects.push_back(std::move(object));
  }
  return std::make_shared<const Inventory>(std::move(cluster), std::move(objects));
}

}  // namespace

Subject make_subject(Recipe recipe) {
  Subject subject = follow(recipe, {});
  const auto original = std::make_shared<const Recipe>(std::move(recipe));
  subject.take_inventory = [original] { return inventory_of(*original); };
  subject.reload = [original](const Amendment& amendment) {
    Recipe amended = *original;
    amendment.edit(amended.manifests, false);
    for (Event& event : amended.choices.events) {
      if (!event.documents.empty()) amendment.edit(event.documents, true);
    }
    return follow(amended, amendment.objects);
  };
  return subject;
}

}  // namespace kr::kube
