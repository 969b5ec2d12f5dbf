#include "kube/tables/policy_tables.hpp"

#include <algorithm>

#include "kube/objects/descheduler.hpp"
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
      {"for_node", preferences.for_nodes.empty() ? Data{} : tables::list_of(cluster.nodes, weight_for)},
      {"terms", tables::list_of(preferences.for_pods, weighted)},
      {"spread", relations.spread(preferences.spread, workload.pod.selector, !preferences.spread_is_default)},
      {"spread_is_default", {preferences.spread_is_default}}}};
}

Data descheduler_data(const Descheduler& descheduler, const Cluster& cluster,
                      const std::vector<std::string>& resources) {
  const auto plugin_data = [&](const char* name) {
    const auto plugin = descheduler.plugins.find(name);
    if (plugin == descheduler.plugins.end()) return Data{Data::Record{}};
    const auto is_evictable = [&](const Workload& workload) { return may_evict(plugin->second, workload); };
    return Data{Data::Record{{"evictable", tables::set_where(cluster.workloads, is_evictable)},
                             {"node_fit", {plugin->second.node_fit}}}};
  };
  const auto percentages = [&](const std::map<std::string, std::int64_t>& given) {
    return tables::list_of(
        resources, [&](const std::string& name) { return given.contains(name) ? Data{given.at(name)} : Data{}; });
  };
  return {Data::Record{{"origin", {descheduler.origin}},
                       {"most_in_a_run", tables::number_or_none(descheduler.most_in_a_run)},
                       {"most_from_a_node", tables::number_or_none(descheduler.most_from_a_node)},
                       {"most_from_a_namespace", tables::number_or_none(descheduler.most_from_a_namespace)},
                       {"plugins", tables::list_of(kDeschedulerPlugins, plugin_data)},
                       {"thresholds", percentages(descheduler.thresholds)},
                       {"target_thresholds", percentages(descheduler.target_thresholds)},
                       {"enforces_hard_spread", {descheduler.enforces_hard_spread}},
                       {"enforces_soft_spread", {descheduler.enforces_soft_spread}},
                       {"balance_node_fit", {descheduler.balance_node_fit}}}};
}

Data pool_data(const Node& node, const Cluster& cluster) {
  if (!node.pool) return {};
  const NodePool& pool = cluster.pools[*node.pool];
  return {Data::Record{{"index", tables::number(*node.pool)},
                       {"origin", {pool.origin}},
                       {"removes_empty", {pool.removes_empty && !node.do_not_disrupt}},
                       {"removes_underused", {pool.removes_underused && !node.do_not_disrupt}},
                       {"consolidate_after", {pool.consolidate_after}},
                       {"budget", {Data::Record{{"value", {pool.budget.value}}, {"percent", {pool.budget.percent}}}}}}};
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
  return {{"hpas", tables::list_of(cluster.apps, hpa_data)},
          {"warm_ups", tables::list_of(cluster.workloads, warm_up_data)},
          {"most_preferences", tables::number(most_preferences)},
          {"preferences", tables::list_of(cluster.workloads, preferences_of)},
          {"has_descheduler", {cluster.descheduler.has_value()}},
          {"descheduler_policy", descheduler_data(cluster.descheduler.value_or(Descheduler{}), cluster, resources)},
          {"has_karpenter", {!cluster.pools.empty()}},
          {"karpenter_is_v1", {std::ranges::any_of(cluster.pools, &NodePool::is_v1)}},
          {"pools", tables::list_of(cluster.nodes, [&](const Node& node) { return pool_data(node, cluster); })}};
}

}  // namespace kr::kube
