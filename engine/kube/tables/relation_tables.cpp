#include "kube/tables/relation_tables.hpp"

#include <algorithm>
#include <map>

#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/daemons.hpp"
#include "kube/tables/tables.hpp"

namespace kr::kube {

RelationTables::RelationTables(const Cluster& cluster) : cluster_(cluster), labels_(cluster.workloads) {
  std::set<std::string> keys = topology_keys(cluster);
  for (const Workload& workload : cluster.workloads) {
    for (const auto& preferred : workload.pod.preferences.for_pods) keys.insert(preferred.first.topology_key);
    for (const Spread& spread : workload.pod.preferences.spread) keys.insert(spread.term.topology_key);
  }
  if (keys.empty()) keys.emplace();
  keys_.assign(keys.begin(), keys.end());
}

Data RelationTables::topologies() const {
  return tables::list_of(keys_, [&](const std::string& key) {
    std::map<std::string, std::set<size_t>> domains;
    for (size_t index = 0; index < cluster_.nodes.size(); ++index) {
      const auto& labels = cluster_.nodes[index].labels;
      if (labels.contains(key)) domains[labels.at(key)].insert(index);
    }
    const auto domain = [&](const Node& node) {
      return tables::set_of(node.labels.contains(key) ? domains.at(node.labels.at(key)) : std::set<size_t>());
    };
    return Data{Data::Record{{"key", {key}}, {"shared", tables::list_of(cluster_.nodes, domain)}}};
  });
}

Data RelationTables::topology_of(const PodTerm& term) const {
  return tables::number(std::ranges::lower_bound(keys_, term.topology_key) - keys_.begin());
}

Data RelationTables::matches(const LabelSelector& selector) const {
  Data::Set matched(cluster_.workloads.size());
  for (const size_t index : labels_.candidates(selector))
    matched[index] = kube::matches(selector, cluster_.workloads[index]);
  return {std::move(matched)};
}

Data RelationTables::term(const PodTerm& term) const {
  return {Data::Record{{"topology", topology_of(term)}, {"matches", matches(term.selector)}}};
}

Data RelationTables::terms(const std::vector<PodTerm>& terms) const {
  return tables::list_of(terms, [&](const PodTerm& each) { return term(each); });
}

Data RelationTables::spread(const std::vector<Spread>& constraints, const NodeSelector& selector,
                            bool needs_every_key) const {
  return tables::list_of(constraints, [&](const Spread& spread) {
    const auto is_counted = [&](const Node& node) {
      const auto has_key = [&](const Spread& any) { return node.labels.contains(any.term.topology_key); };
      return (needs_every_key ? std::ranges::all_of(constraints, has_key) : has_key(spread)) &&
             (!spread.honours_affinity || selector.selects(node.name, node.labels));
    };
    return Data{Data::Record{{"topology", topology_of(spread.term)},
                             {"matches", matches(spread.term.selector)},
                             {"max_skew", {spread.max_skew}},
                             {"min_domains", {spread.min_domains}},
                             {"counted", tables::set_where(cluster_.nodes, is_counted)},
                             {"honours_taints", {spread.honours_taints}}}};
  });
}

Data RelationTables::shares_a_port(const PodTemplate& pod) const {
  if (pod.host_ports.empty()) return {};
  return tables::set_where(cluster_.workloads, [&](const Workload& other) { return ports_clash(pod, other.pod); });
}

Data RelationTables::port_taken(const PodTemplate& pod) const {
  if (pod.host_ports.empty()) return {};
  const auto holds_port = [&](const Daemon* daemon) { return ports_clash(pod, daemon->pod); };
  return tables::set_where(cluster_.nodes, [&](const Node& node) {
    return std::ranges::any_of(daemons_on(cluster_.daemons, node), holds_port);
  });
}

}  // namespace kr::kube
