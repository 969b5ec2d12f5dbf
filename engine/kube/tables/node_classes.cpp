#include "kube/tables/node_classes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kube/objects/daemons.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/tables/room.hpp"

namespace kr::kube {
namespace {

// Keeps only the resources that can run out somewhere. A node's size becomes what the daemons leave of those, or what
// all the pods request if that is less.
void erase_spare_room(Cluster& cluster) {
  const Room room(cluster);
  Resources most;
  std::set<std::string> scarce;
  std::vector<Resources> requested;
  for (size_t node = 0; node < cluster.nodes.size(); ++node) {
    raise_to(most, requested.emplace_back(room.most_requested(node)));
    for (const auto& [name, amount] : requested.back()) {
      if (amount > 0 && amount > room.on(node, name)) scarce.insert(name);
    }
  }
  for (size_t node = 0; node < cluster.nodes.size(); ++node) {
    Resources size;
    for (const std::string& name : scarce) {
      const std::int64_t left = std::max<std::int64_t>(room.on(node, name), 0);
      const bool runs_out = amount_of(requested[node], name) > left;
      size[name] = runs_out ? left : std::min(most[name], kLargestAmount * std::int64_t{kMostSlots});
    }
    cluster.nodes[node].allocatable = std::move(size);
  }
  for (Workload& workload : cluster.workloads) {
    std::erase_if(workload.pod.requests, [&](const auto& request) { return !scarce.contains(request.first); });
  }
  for (Daemon& daemon : cluster.daemons) daemon.pod.requests.clear();
  const bool uses_ports =
      std::ranges::any_of(cluster.workloads, [](const Workload& workload) { return !workload.pod.host_ports.empty(); });
  std::erase_if(cluster.daemons, [&](const Daemon& daemon) { return !uses_ports || daemon.pod.host_ports.empty(); });
}

void erase_what_is_not_read(Cluster& cluster) {
  std::set<std::string> keys = topology_keys(cluster);
  const auto add_keys = [&](const NodeSelector& selector) {
    for (const Requirement& demand : selector.always) keys.insert(demand.key);
    for (const Term& term : selector.alternatives) {
      for (const Requirement& demand : term) keys.insert(demand.key);
    }
  };
  for (const Workload& workload : cluster.workloads) add_keys(workload.pod.selector);
  for (const Daemon& daemon : cluster.daemons) add_keys(daemon.pod.selector);
  for (Node& node : cluster.nodes) {
    std::erase_if(node.labels, [&](const auto& label) { return !keys.contains(label.first); });
    std::erase_if(node.taints, [](const Taint& taint) { return taint.effect == "PreferNoSchedule"; });
    std::ranges::sort(node.taints);
    node.group = 0;
    node.scale_down_disabled = false;
  }
  cluster.groups.resize(1);
}

// Its pods on one node bear on those on another.
bool spans_nodes(const Cluster& cluster, const Workload& daemon_set) {
  const auto covers = [&](const DisruptionBudget& budget) { return matches(budget.selector, daemon_set); };
  const auto counts = [&](const Workload& other) {
    return std::ranges::any_of(terms_of(other.pod),
                               [&](const PodTerm* term) { return matches(term->selector, daemon_set); });
  };
  // A rollout can begin with any node, unless pods that are unready from the start use up what it may take down.
  const auto holds_up_a_rollout = [&](size_t index) {
    return !std::ranges::all_of(cluster.workloads[index].present, &PresentPod::ready);
  };
  const std::vector<size_t> templates =
      daemon_set.of_app ? templates_of(cluster, daemon_set.of_app->app) : std::vector<size_t>();
  return (templates.size() > 1 && std::ranges::any_of(templates, holds_up_a_rollout)) ||
         !terms_of(daemon_set.pod).empty() || std::ranges::any_of(cluster.budgets, covers) ||
         std::ranges::any_of(cluster.workloads, counts);
}

class Classes {
 public:
  explicit Classes(const Cluster& cluster) : cluster_(cluster), keys_(topology_keys(cluster)), enough_(enough()) {
    for (const Node& node : cluster.nodes) {
      for (const auto& label : node.labels) ++domain_sizes_[label];
    }
  }

  [[nodiscard]] std::set<std::string> nodes_that_matter() const {
    // The node controller evicts nothing unless some node is healthy, however little else that one matters.
    const bool loses_nodes = node_failures(cluster_, 1) > 0 || std::ranges::any_of(cluster_.nodes, &Node::lost);
    bool needs_a_bystander = loses_nodes;
    std::map<std::string, std::int64_t> seen;
    std::set<std::string> kept;
    for (const Node& node : cluster_.nodes) {
      if (is_singled_out(node)) {
        kept.insert(node.name);
      } else if (!is_bystander(node)) {
        if (++seen[traits(node)] <= enough_ + for_spread(node)) kept.insert(node.name);
      } else if (needs_a_bystander && !node.lost) {
        kept.insert(node.name);
        needs_a_bystander = false;
      }
    }
    if (kept.empty()) kept.insert(cluster_.nodes.front().name);
    return kept;
  }

 private:
  // With this many of a class, one is always as good as new, just as with any more.
  [[nodiscard]] std::int64_t enough() const {
    if (loses_nodes_without_end(cluster_)) return kPlenty;
    const Fault* pressure = allowed_fault(cluster_, "node-pressure");
    const std::int64_t disturbed =
        nodes_taken(cluster_) + (pressure != nullptr ? pressure->most.value_or(kMostSlots) : 0);
    bool placement_matters = disturbed > 0 || allowed_fault(cluster_, "node-reboot") != nullptr ||
                             allowed_fault(cluster_, "kubelet-restart") != nullptr;
    std::int64_t pods = 0;
    for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
      const Workload& workload = cluster_.workloads[index];
      const PodTemplate& pod = workload.pod;
      if (!is_daemon_set(cluster_, workload)) {
        pods += most_on_usable_nodes(cluster_, index);
      } else if (spans_nodes(cluster_, workload)) {
        return kPlenty;
      }
      placement_matters =
          placement_matters || !pod.requests.empty() || !pod.host_ports.empty() || !terms_of(pod).empty();
    }
    return placement_matters ? std::max<std::int64_t>(pods, 1) + disturbed : 1;
  }

  [[nodiscard]] bool is_alone(const Node& node, const std::string& key) const {
    const auto label = node.labels.find(key);
    return label != node.labels.end() && domain_sizes_.at(*label) == 1;
  }

  // Where each is a domain, an empty one keeps a spread's minimum at 0, and minDomains counts them.
  [[nodiscard]] std::int64_t for_spread(const Node& node) const {
    std::int64_t more = 0;
    for (const Workload& workload : cluster_.workloads) {
      for (const Spread& spread : workload.pod.spread) {
        if (!is_alone(node, spread.term.topology_key)) continue;
        more = std::max({more, std::int64_t{1}, spread.min_domains + nodes_taken(cluster_) - enough_});
      }
    }
    return more;
  }

  [[nodiscard]] bool is_singled_out(const Node& node) const {
    const auto names_it = [&](const Workload& workload) {
      const auto is_there = [&](const PresentPod& pod) {
        return pod.node_name == node.name && (!is_daemon_set(cluster_, workload) || !pod.deleted_by.empty());
      };
      return workload.pod.node_name == node.name || std::ranges::any_of(workload.present, is_there);
    };
    return is_named_by_an_event(cluster_, node.name) || std::ranges::any_of(cluster_.workloads, names_it);
  }

  [[nodiscard]] bool is_bystander(const Node& node) const {
    return std::ranges::none_of(cluster_.workloads, [&](const Workload& workload) {
      const auto counts_it = [&](const Spread& spread) {
        return node.labels.contains(spread.term.topology_key) &&
               (!spread.honours_affinity || workload.pod.selector.selects(node.name, node.labels));
      };
      return can_reach(workload, node) || std::ranges::any_of(workload.pod.spread, counts_it);
    });
  }

  // The same for two nodes just if they are interchangeable.
  [[nodiscard]] std::string traits(const Node& node) const {
    std::string text = fmt::format("{} {}", node.cordoned, node.lost);
    const auto add = [&](const std::string& word) { text += fmt::format(" {}:{}", word.size(), word); };
    for (const auto& [name, amount] : node.allocatable) add(std::to_string(amount));
    for (const std::string& condition : node.pressures) add(condition);
    for (const Taint& taint : node.taints) {
      for (const std::string& word : {taint.key, taint.value, taint.effect}) add(word);
    }
    for (const std::string& key : keys_) {
      if (!node.labels.contains(key)) {
        add("none");
      } else {
        add(is_alone(node, key) ? "alone" : "in " + node.labels.at(key));
      }
    }
    for (const Workload& workload : cluster_.workloads) {
      add(workload.pod.selector.selects(node.name, node.labels) ? "selected" : "not selected");
      for (const PresentPod& pod : workload.present) {
        if (pod.node_name == node.name)
          add(fmt::format("{} {} {} {}", pod.running, pod.ready, pod.stuck, pod.terminating));
      }
    }
    for (const Daemon* daemon : daemons_on(cluster_.daemons, node)) {
      for (const HostPort& port : daemon->pod.host_ports) {
        add(fmt::format("{} {} {} {}", daemon->origin.kind, port.port, port.protocol, port.address));
      }
    }
    return text;
  }

  const Cluster& cluster_;
  std::set<std::string> keys_;
  std::int64_t enough_;
  std::map<Labels::value_type, int> domain_sizes_;
};

}  // namespace

void reduce_nodes(Cluster& cluster) {
  erase_spare_room(cluster);
  erase_what_is_not_read(cluster);
  const std::set<std::string> kept = Classes(cluster).nodes_that_matter();
  std::erase_if(cluster.nodes, [&](const Node& node) { return !kept.contains(node.name); });
  for (Workload& workload : cluster.workloads) {
    std::erase_if(workload.present,
                  [&](const PresentPod& pod) { return !pod.node_name.empty() && !kept.contains(pod.node_name); });
  }
}

}  // namespace kr::kube
