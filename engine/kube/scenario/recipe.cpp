#include "kube/scenario/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.hpp"
#include "kube/objects/doubts/doubts.hpp"
#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/faults.hpp"
#include "kube/objects/nodes/kubelet.hpp"
#include "kube/objects/nodes/made_up_nodes.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/scalers/groups.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/objects/storage/sites.hpp"
#include "kube/remedies/inventory.hpp"
#include "kube/scenario/namespaces.hpp"
#include "kube/tables/excerpt.hpp"
#include "kube/tables/replica_limit.hpp"
#include "language/operators/lower.hpp"

namespace kr::kube {
namespace {

void halt_removers(Cluster& cluster) {
  cluster.descheduler.reset();
  if (cluster.autoscaler) cluster.autoscaler->settings["scale_down_enabled"] = {"false"};
  for (NodePool& pool : cluster.pools) {
    pool.removes_empty = pool.removes_underused = false;
    pool.expire_after = kUnbounded;
  }
}

}  // namespace

std::vector<std::string> lay_out(Cluster& cluster, const Recipe& recipe, Notes& notes) {
  take_nodes(recipe.nodes, cluster, notes);
  std::vector<std::string> limited;
  for (size_t app = 0; app < cluster.apps.size() && recipe.choices.settings.contains("max_replicas"); ++app) {
    if (auto change = limit_replicas(cluster, app, recipe.choices.scope.max_replicas))
      limited.push_back(std::move(*change));
  }
  for (App& app : cluster.apps) app.spare_replicas = app.kind == AppKind::DaemonSet ? 0 : recipe.choices.spare_replicas;
  const bool sees_delays = cluster.has_own_model || recipe.choices.settings.contains("reaction_time");
  gather_claims(recipe.choices.is_self_contained, sees_delays, cluster, notes);
  if (recipe.nodes.count || (cluster.nodes.empty() && cluster.pools.empty()))
    cluster.nodes = make_up_nodes(cluster, recipe.nodes, notes);
  if (!cluster.nodes.empty()) {
    complete_sizes(recipe.nodes, cluster, notes);
    form_groups(cluster, recipe.choices.scope.new_nodes_per_group, notes);
  }
  if (!cluster.pools.empty()) {
    fill_node_pools(recipe.choices.scope.new_nodes_per_group, cluster, notes);
    check_node_names(cluster);
  }
  apply_kubelet_settings(recipe.choices.settings, recipe.nodes.count.has_value(), cluster, notes);
  if (is_set_to(recipe.choices.settings, "removers_act", "false")) halt_removers(cluster);
  place_volumes(cluster, notes);
  number_zones(cluster, notes);
  doubt_failing_zones(cluster, notes);
  warn_of_wide_jobs(cluster, notes);
  return limited;
}

namespace {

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
  const std::vector<std::string> limited = lay_out(cluster, recipe, notes);
  if (!limited.empty()) {
    subject.limits.push_back(fmt::format("Replicas are capped (max_replicas={}): {}", recipe.choices.scope.max_replicas,
                                         abridged(limited, "; ")));
  }
  if (cluster.autoscaler) subject.settings.merge(cluster.autoscaler->settings);
  if (cluster.kubelet) subject.settings.merge(cluster.kubelet->settings);
  check_node_count(cluster.nodes.size());
  cluster.pods = pod_slots(cluster);
  settle_doubts(cluster, recipe.choices.acceptances, notes);
  // No slice has the controller that deletes the pods of a namespace.
  if (!std::ranges::all_of(cluster.events, &std::string::empty, &ClusterEvent::name_space))
    subject.may_be_sliced = false;
  subject.cluster = std::make_shared<const Cluster>(std::move(cluster));
  // What a controller or a property of the user's blames need not be what it is about.
  if (recipe.is_separable && !wanted.empty()) {
    notes.assumptions.push_back(fmt::format(
        "Only {} and the workloads with the same budgets are judged. The others still run.", describe(wanted)));
    subject.chosen = std::move(wanted);
  }

  subject.assumptions = std::move(notes.assumptions);
  subject.doubts = std::move(notes.doubts);
  subject.ignored = std::move(notes.ignored);
  subject.warnings = std::move(notes.warnings);
  return subject;
}

// Claims and made-up nodes depend on the replicas, so more of those take the whole recipe again.
Subject follow_with_room_to_grow(const std::shared_ptr<const Recipe>& recipe, const std::vector<Origin>& wanted) {
  Subject subject = follow(*recipe, wanted);
  if (!recipe->choices.has_model_files || subject.cluster->apps.empty()) return subject;
  subject.with_spare_replicas = [recipe](std::int64_t spare) {
    Recipe roomier = *recipe;
    roomier.choices.spare_replicas = spare;
    return *follow(roomier, {}).cluster;
  };
  return subject;
}

// What runs already cannot be mended, so findings and remedies are then about what is synced.
bool syncs(const Recipe& recipe) { return std::ranges::any_of(recipe.choices.events, &Event::prunes); }

std::shared_ptr<const Inventory> inventory_of(const Recipe& recipe) {
  Notes already_made;
  Cluster cluster = read_cluster(recipe.manifests, recipe.choices, already_made);
  std::vector<App> uncapped = cluster.apps;
  lay_out(cluster, recipe, already_made);
  cluster.apps = std::move(uncapped);
  std::vector<Object> objects;
  if (!syncs(recipe)) objects = read_objects(recipe.manifests, recipe.choices.usual_namespace());
  for (const Event& event : recipe.choices.events) {
    std::ranges::move(read_objects(event.documents, recipe.choices.usual_namespace()), std::back_inserter(objects));
  }
  for (Object& object : read_objects(recipe.nodes.documents)) {
    if (object.is("", "Node")) objects.push_back(std::move(object));
  }
  return std::make_shared<const Inventory>(std::move(cluster), std::move(objects));
}

bool disturbs_nodes(const Choices& choices) {
  const auto strikes_a_node = [](const Fault& fault) {
    return fault.allowed && (fault.name.starts_with("node-") || fault.name == "zone-loss");
  };
  return std::ranges::any_of(choices.faults, strikes_a_node) ||
         std::ranges::count(choices.events, EventKind::Drains, &Event::kind) > 0;
}

// One node does for pods of which nothing is known, unless they may have to move.
Subject make_operator_subject(const Recipe& recipe) {
  const OperatorModel& model = *recipe.operators;
  auto setup = std::make_shared<operators::Setup>(set_up(model, recipe.manifests, recipe.choices));
  const operators::Census census = take_census(model.program, *setup, model.files);
  Recipe plain = recipe;
  plain.operators = nullptr;
  plain.choices.models_custom_resources |= models_all_kinds(census, recipe.manifests);
  plain.choices.spare_replicas = std::max(setup->room - operators::Setup().room, 0);
  std::ranges::move(sketches_for(census, *setup, recipe.manifests), std::back_inserter(plain.manifests));
  const bool has_room_to_move = disturbs_nodes(recipe.choices) || !recipe.nodes.documents.empty();
  if (!setup->has_workloads && !plain.nodes.count && !has_room_to_move) plain.nodes.count = 1;
  const auto is_mentioned = [&](const char* name) { return census.mentioned.contains(name); };
  if (setup->has_workloads || std::ranges::any_of(std::array{"phase", "pod", "runtime", "worker"}, is_mentioned))
    plain.base.settings.emplace("detailed_pods", Setting{"true"});
  Subject subject = make_subject(std::move(plain));
  add_dependents(*subject.cluster, *setup);
  subject.operators = setup;
  const auto is_read = [&](const operators::Given& given) {
    return is_one_of(given.kind, {"ConfigMap", "Secret", "Service"});
  };
  if (std::ranges::any_of(setup->givens, is_read))
    std::erase_if(subject.assumptions, [](const std::string& each) { return each.starts_with(kHarmlessKinds); });
  subject.reload = nullptr;
  subject.take_inventory = nullptr;
  if (recipe.choices.settings.contains(kOperatorRoom)) return subject;
  subject.with_more_room = [recipe] {
    auto roomier = std::make_shared<OperatorModel>(*recipe.operators);
    roomier->setup.room += (roomier->setup.room + 1) / 2;
    Recipe larger = recipe;
    larger.operators = std::move(roomier);
    return make_subject(std::move(larger));
  };
  return subject;
}

}  // namespace

Subject make_subject(Recipe recipe) {
  if (recipe.operators) return make_operator_subject(recipe);
  const auto original = std::make_shared<const Recipe>(std::move(recipe));
  Subject subject = follow_with_room_to_grow(original, {});
  if (std::optional<Doubt> doubt = doubt_about_namespaces(original->manifests, original->choices, *subject.cluster))
    subject.doubts.push_back(std::move(*doubt));
  subject.take_inventory = [original] { return inventory_of(*original); };
  subject.reload = [original](const Amendment& amendment) {
    Recipe amended = *original;
    for (const auto& [name, setting] : amendment.settings)
      amended.base.settings[name] = amended.choices.settings[name] = setting;
    if (!syncs(amended)) amendment.edit(amended.manifests, false);
    for (Event& event : amended.choices.events) {
      if (!event.documents.empty()) amendment.edit(event.documents, !event.prunes);
    }
    // A remedy is judged by what is modelled. The finding that it mends is shown beside the doubts.
    Subject trial = follow_with_room_to_grow(std::make_shared<const Recipe>(std::move(amended)), amendment.objects);
    trial.doubts.clear();
    return trial;
  };
  return subject;
}

}  // namespace kr::kube
