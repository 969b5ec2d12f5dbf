#include "kube/objects/workloads/daemons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

bool would_run_on(const PodTemplate& pod, const Node& node) {
  const auto tolerated = [&](const Taint& taint) { return tolerates(pod, taint); };
  return (pod.node_name.empty() || pod.node_name == node.name) && pod.selector.selects(node.name, node.labels) &&
         std::ranges::all_of(node.taints, tolerated);
}

// A size that a Node does not give is made up later, to suit.
bool has_room_for(const Resources& requests, const Node& node) {
  return std::ranges::all_of(requests, [&](const auto& request) {
    const auto& [name, amount] = request;
    if (node.allocatable.contains(name)) return amount <= amount_of(node.allocatable, name);
    return node.allocatable.empty() || name == "cpu" || name == "memory" || name == "pods";
  });
}

// Whether each node has room for the daemons beside the pods that are there from the start, those of `but` aside.
bool all_fit(const std::vector<Daemon>& daemons, const std::vector<Node>& nodes, const Cluster& cluster,
             const std::vector<Workload*>& but = {}) {
  std::map<std::string, Resources> taken;
  for (const Workload& workload : cluster.workloads) {
    if (std::ranges::count(but, &workload) > 0) continue;
    for (const PresentPod& pod : workload.present) add_to(taken[pod.node_name], workload.pod.requests);
  }
  return std::ranges::all_of(nodes, [&](const Node& node) {
    Resources requests = daemon_requests(daemons, node);
    if (requests.empty()) return true;
    add_to(requests, taken[node.name]);
    return has_room_for(requests, node);
  });
}

// Other pods could get to a node first, and leave it too little.
bool may_be_crowded_out(const Daemon& daemon, const std::vector<Node>& nodes, const Cluster& cluster) {
  constexpr std::int64_t kMostRivals = 4096;  // More than any node holds, and too few to overflow.
  Resources rivals;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const PodTemplate& pod = cluster.workloads[index].pod;
    if (pod.priority < daemon.pod.priority && daemon.pod.preempts) continue;
    if (ports_clash(pod, daemon.pod)) return true;
    for (const auto& [resource, amount] : pod.requests) {
      if (amount_of(daemon.pod.requests, resource) > 0)
        rivals[resource] =
            std::min(rivals[resource] + amount * std::min(slot_count(cluster, index), kMostRivals), kLargestAmount);
    }
  }
  return std::ranges::any_of(nodes, [&](const Node& node) {
    Resources requests = daemon_requests(cluster.daemons, node);
    add_to(requests, rivals);
    return would_run_on(daemon.pod, node) && !has_room_for(requests, node);
  });
}

bool is_tied_to_other_pods(const Daemon& daemon, const Cluster& cluster) {
  const auto counts_it = [&](const PodTerm* term) {
    return term->selector.selects(daemon.origin.name_space, daemon.pod.labels);
  };
  return !terms_of(daemon.pod).empty() || std::ranges::any_of(cluster.workloads, [&](const Workload& workload) {
    return std::ranges::any_of(terms_of(workload.pod), counts_it);
  });
}

}  // namespace

// AddOrUpdateDaemonPodTolerations. It comes before admission, so the 300 s defaults give way too.
void add_daemon_tolerations(PodTemplate& pod, bool host_network) {
  const auto tolerate = [&](const std::string& condition, const char* effect) {
    const Toleration wanted{"node.kubernetes.io/" + condition, true, "", effect};
    bool replaced = false;
    for (Toleration& given : pod.tolerations) {
      if (given.key != wanted.key || given.effect != wanted.effect || !given.any_value) continue;
      given = wanted;
      replaced = true;
    }
    if (!replaced) pod.tolerations.push_back(wanted);
  };
  for (const char* condition : {"not-ready", "unreachable"}) tolerate(condition, "NoExecute");
  for (const char* condition : {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"}) {
    tolerate(condition, "NoSchedule");
  }
  if (host_network) tolerate("network-unavailable", "NoSchedule");
}

void add_daemon_set_as_room(const Reading& reading, Cluster& cluster) {
  reading.object.require_name();
  const Field& root = reading.object.root;
  const Origin& origin = reading.object.origin;
  const Field pod_field = root["spec"]["template"].required();
  if (is_being_deleted(reading)) return;
  PodTemplate pod = read_lasting_pod(pod_field, reading);
  add_daemon_tolerations(pod, pod_field["spec"]["hostNetwork"].boolean());
  cluster.daemons.push_back({origin, std::move(pod), qualified_name(origin)});
  reading.notes.assumptions.push_back(
      printable(fmt::format("With an autoscaler, DaemonSet {} ({}:{}) only takes room on its nodes: "
                            "no pod can take that from it, and its own are not followed.",
                            origin.name, origin.file, origin.line)));
}

bool daemon_sets_only_take_room(const std::vector<Node>& nodes, const Cluster& cluster) {
  const auto is_tied = [&](const Daemon& daemon) {
    return daemon.origin.kind == "DaemonSet" &&
           (is_tied_to_other_pods(daemon, cluster) || may_be_crowded_out(daemon, nodes, cluster));
  };
  return std::ranges::none_of(cluster.daemons, is_tied) && all_fit(cluster.daemons, nodes, cluster);
}

void set_room_aside(const std::vector<Node>& nodes, Cluster& cluster, Notes& notes) {
  if (!cluster.pools.empty()) return;  // On a new node, its pod has to win its room.
  std::int64_t highest = std::numeric_limits<std::int64_t>::min();
  std::vector<Workload*> candidates;
  for (Workload& workload : cluster.workloads) {
    if (!is_daemon_set(cluster, workload)) {
      highest = std::max(highest, workload.pod.priority);
    } else if (cluster.apps[workload.of_app->app].changes.empty()) {
      candidates.push_back(&workload);
    }
  }
  // One with two templates has no single size.
  std::map<std::string, int> templates;
  for (const Workload* workload : candidates) ++templates[qualified_name(workload->origin)];
  std::erase_if(candidates, [&](const Workload* workload) {
    return workload->pod.priority <= highest || !workload->pod.preempts ||
           templates[qualified_name(workload->origin)] > 1;
  });

  std::vector<Daemon> daemons = cluster.daemons;
  for (const Workload* workload : candidates) {
    Daemon daemon{workload->origin, workload->pod, qualified_name(workload->origin)};
    daemon.pod.host_ports.clear();  // The app's own pods hold them.
    daemons.push_back(daemon);
    daemon.origin.kind = "Pod";
    for (const PresentPod& pod : workload->present) {
      daemon.origin.name = pod.name;
      daemon.pod.node_name = pod.node_name;
      daemons.push_back(daemon);
    }
  }
  if (candidates.empty() || !all_fit(daemons, nodes, cluster, candidates)) return;
  cluster.daemons = std::move(daemons);
  for (Workload* workload : candidates) {
    workload->pod.requests.clear();
    if (highest == std::numeric_limits<std::int64_t>::min()) continue;
    const Origin& origin = workload->origin;
    notes.assumptions.push_back(
        printable(fmt::format("DaemonSet {} ({}:{}) would preempt the other pods, so its room is set aside.",
                              origin.name, origin.file, origin.line)));
  }
}

void copy_node_pods(const std::string& from, const std::string& to, Cluster& cluster) {
  for (size_t index = 0, known = cluster.daemons.size(); index < known; ++index) {
    if (!cluster.daemons[index].comes_with_the_node || cluster.daemons[index].pod.node_name != from) continue;
    Daemon copy = cluster.daemons[index];
    copy.pod.node_name = to;
    cluster.daemons.push_back(std::move(copy));
  }
}

std::vector<const Daemon*> daemons_on(const std::vector<Daemon>& daemons, const Node& node) {
  std::vector<const Daemon*> found;
  std::set<std::string> present;
  // A bound Pod is there whatever the node's taints now say, and stands for its DaemonSet on that node.
  const auto is_bound_pod = [](const Daemon& daemon) {
    return daemon.origin.kind == "Pod" && !daemon.pod.node_name.empty();
  };
  for (const Daemon& daemon : daemons) {
    if (!is_bound_pod(daemon) || daemon.pod.node_name != node.name) continue;
    found.push_back(&daemon);
    present.insert(daemon.daemon_set);
  }
  for (const Daemon& daemon : daemons) {
    if (!is_bound_pod(daemon) && would_run_on(daemon.pod, node) && present.insert(daemon.daemon_set).second) {
      found.push_back(&daemon);
    }
  }
  return found;
}

}  // namespace kr::kube
