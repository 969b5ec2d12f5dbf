#include "kube/tables/policy_tables.hpp"

#include <algorithm>

#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/scalers/descheduler.hpp"
#include "kube/objects/scalers/node_pools.hpp"
#include "kube/objects/scalers/pool_capacity.hpp"
#include "kube/objects/scalers/scaler_pods.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/tables/node_tables.hpp"
#include "kube/tables/tables.hpp"

namespace kr::kube {
namespace {

Data rules_data(const ScalingRules& rules) {
  return {Data::Record{{"disabled", {rules.disabled}}, {"window", {rules.window}}}};
}

Data hpa_data(const App& app) {
  if (!app.hpa) return {};
  const Hpa& hpa = *app.hpa;
  return {Data::Record{{"origin", {hpa.origin}},
                       {"min_replicas", {hpa.min_replicas}},
                       {"max_replicas", {hpa.max_replicas}},
                       {"cpu_target", tables::number_or_none(hpa.cpu_target)},
                       {"is_blind", {hpa.is_blind}},
                       {"is_contested", {hpa.is_contested}},
                       {"up", rules_data(hpa.up)},
                       {"down", rules_data(hpa.down)}}};
}

Data warm_up_data(const Workload& workload) {
  const std::optional<WarmUp>& warm_up = workload.pod.warm_up;
  return warm_up ? Data{Data::Record{{"cpu", {warm_up->cpu}}, {"time", {warm_up->time}}}} : Data{};
}

Data preferences_data(const Workload& workload, const Cluster& cluster, const RelationTables& relations) {
  const Preferences& preferences = workload.pod.preferences;
  const auto weight_for = [&](const Node& node) {
    std::int64_t total = 0;
    for (const auto& [term, weight] : preferences.for_nodes) {
      if (NodeSelector{term}.selects(node.name, node.labels)) total += weight;
    }
    return Data{total};
  };
  const auto weighted = [&](const auto& preferred) {
    return Data{Data::Record{{"term", relations.term(preferred.first)}, {"weight", {preferred.second}}}};
  };
  return {Data::Record{
      {"weights", tables::list_of(preferences.scoring.weights, [](std::int64_t weight) { return Data{weight}; })},
      {"packs", {preferences.scoring.packs}},
      {"for_node", preferences.for_nodes.empty() ? Data{} : tables::list_of(cluster.nodes, weight_for)},
      {"terms", tables::list_of(preferences.for_pods, weighted)},
      {"spread", relations.spread(preferences.spread, workload.pod.selector, !preferences.spread_is_default)},
      {"spread_is_default", {preferences.spread_is_default}}}};
}

// None for a resource that is not given.
Data bounds_data(const Resources& given, const std::vector<std::string>& resources) {
  return tables::list_of(resources,
                         [&](const std::string& name) { return given.contains(name) ? Data{given.at(name)} : Data{}; });
}

Data nodes_meeting(const Term& selector, const Cluster& cluster) {
  return tables::set_where(cluster.nodes, [&](const Node& node) { return meets_all(selector, node.labels); });
}

Data plugin_data(const EvictionFilter& filter, const Cluster& cluster) {
  const auto is_evictable = [&](const Workload& workload) { return may_evict(filter, workload); };
  const auto is_invited = [](const Workload& workload) { return workload.pod.invites_eviction; };
  return {Data::Record{{"evictable", tables::set_where(cluster.workloads, is_evictable)},
                       {"invited", tables::set_where(cluster.workloads, is_invited)},
                       {"min_replicas", {filter.min_replicas}},
                       {"needs_a_budget", {filter.needs_a_budget}},
                       {"node_fit", {filter.node_fit}},
                       {"fit_nodes", nodes_meeting(filter.fit_nodes, cluster)},
                       {"number_of_nodes", {filter.number_of_nodes}}}};
}

Data descheduler_data(const Descheduler& descheduler, const Cluster& cluster,
                      const std::vector<std::string>& resources) {
  const auto plugin_named = [&](const char* name) {
    const auto plugin = descheduler.plugins.find(name);
    return plugin == descheduler.plugins.end() ? Data{Data::Record{}} : plugin_data(plugin->second, cluster);
  };
  return {Data::Record{{"origin", {descheduler.origin}},
                       {"interval", {descheduler.interval}},
                       {"nodes", cluster.descheduler ? nodes_meeting(descheduler.nodes, cluster) : Data{Data::Set{}}},
                       {"grace_period", tables::number_or_none(descheduler.grace_period)},
                       {"most_in_a_run", tables::number_or_none(descheduler.most_in_a_run)},
                       {"most_from_a_node", tables::number_or_none(descheduler.most_from_a_node)},
                       {"most_from_a_namespace", tables::number_or_none(descheduler.most_from_a_namespace)},
                       {"plugins", tables::list_of(kDeschedulerPlugins, plugin_named)},
                       {"thresholds", bounds_data(descheduler.thresholds, resources)},
                       {"target_thresholds", bounds_data(descheduler.target_thresholds, resources)},
                       {"packing_thresholds", bounds_data(descheduler.packing_thresholds, resources)},
                       {"enforces_hard_spread", {descheduler.enforces_hard_spread}},
                       {"enforces_soft_spread", {descheduler.enforces_soft_spread}},
                       {"balance_node_fit", {descheduler.balance_node_fit}}}};
}

Data node_budget_data(const NodeBudget& budget) {
  return {Data::Record{{"nodes", {budget.nodes}}, {"percent", {budget.percent}}}};
}

Data pool_data(const Node& node, const Cluster& cluster, const std::vector<std::string>& resources) {
  if (!node.pool) return {};
  const NodePool& pool = cluster.pools[*node.pool];
  const auto is_served = [&](const Workload& workload) {
    return node.spare && obstacle_to_launch(pool, workload.pod).empty();
  };
  return {Data::Record{{"index", tables::number(*node.pool)},
                       {"origin", {pool.origin}},
                       {"removes_empty", {pool.removes_empty && !node.do_not_disrupt}},
                       {"removes_underused", {pool.removes_underused && !node.do_not_disrupt}},
                       {"consolidate_after", {pool.consolidate_after}},
                       {"empty_budget", node_budget_data(pool.empty_budget)},
                       {"underused_budget", node_budget_data(pool.underused_budget)},
                       {"expire_after", {pool.expire_after}},
                       {"termination_grace_period", {pool.termination_grace_period}},
                       {"serves", tables::set_where(cluster.workloads, is_served)},
                       {"most_nodes", tables::number_or_none(pool.most_nodes)},
                       {"limits", bounds_data(pool.limits, resources)},
                       {"least_size", resources_data(least_size(pool), resources)}}};
}

}  // namespace

Inputs policy_inputs(const Cluster& cluster, const RelationTables& relations,
                     const std::vector<std::string>& resources) {
  size_t most_preferences = 1;
  for (const Workload& workload : cluster.workloads) {
    const Preferences& preferences = workload.pod.preferences;
    most_preferences = std::max({most_preferences, preferences.for_pods.size(), preferences.spread.size()});
  }
  const auto preferences_of = [&](const Workload& workload) { return preferences_data(workload, cluster, relations); };
  const auto is_the_scaler = [&](const Workload& workload) { return runs_the_scaler(workload, cluster); };
  const auto gpu = std::ranges::find(resources, kGpuResource);
  return {
      {"hpas", tables::list_of(cluster.apps, hpa_data)},
      {"warm_ups", tables::list_of(cluster.workloads, warm_up_data)},
      {"most_preferences", tables::number(most_preferences)},
      {"preferences", tables::list_of(cluster.workloads, preferences_of)},
      {"has_descheduler", {cluster.descheduler.has_value()}},
      {"descheduler_policy", descheduler_data(cluster.descheduler.value_or(Descheduler{}), cluster, resources)},
      {"has_empty_groups", {cluster.autoscaler && cluster.autoscaler->has_empty_groups}},
      {"scaler_workloads", tables::set_where(cluster.workloads, is_the_scaler)},
      {"gpu_resource", gpu == resources.end() ? Data{} : tables::number(gpu - resources.begin())},
      {"has_karpenter", {!cluster.pools.empty()}},
      {"karpenter_is_v1", {std::ranges::any_of(cluster.pools, &NodePool::is_v1)}},
      {"pools", tables::list_of(cluster.nodes, [&](const Node& node) { return pool_data(node, cluster, resources); })}};
}

}  // namespace kr::kube
