#include "kube/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/made_up_nodes.hpp"
#include "kube/workloads.hpp"

namespace kr::kube {
namespace {

constexpr std::int64_t kGibibyte = std::int64_t{1} << 30;

// Every pod fits at once, so that a made-up size never keeps one out. The daemons and any one pod take under half, so
// that at the autoscaler's default threshold it never rules out a scale-down either.
Resources roomy_size(const Cluster& cluster) {
  Resources daemons;
  for (const Node& node : cluster.nodes) raise_to(daemons, daemon_requests(cluster.daemons, node));
  Resources with_one_pod;
  Resources with_every_pod = daemons;
  for (const PodSlot& slot : cluster.pods) {
    raise_to(with_one_pod, cluster.workloads[slot.workload].pod.requests);
    add_to(with_every_pod, cluster.workloads[slot.workload].pod.requests);
  }
  add_to(with_one_pod, daemons);

  Resources size{{"cpu", 4000}, {"memory", 16 * kGibibyte}, {"pods", 110}};
  for (const auto& [name, total] : with_every_pod) {
    std::int64_t& amount = size.emplace(name, 1).first->second;
    while (amount < total || amount <= 2 * amount_of(with_one_pod, name)) amount *= 2;
  }
  return size;
}

std::string describe_size(const Resources& size) {
  std::vector<std::string> parts;
  for (const auto& [name, amount] : size) {
    if (name == "cpu") {
      parts.push_back(fmt::format("cpu {}", amount / 1000));
    } else if (amount % kGibibyte == 0) {
      parts.push_back(fmt::format("{} {}Gi", name, amount / kGibibyte));
    } else {
      parts.push_back(fmt::format("{} {}", name, amount));
    }
  }
  return join(parts);
}

void make_up_cluster(Cluster& cluster, Notes& notes) {
  cluster.nodes = make_up_nodes(cluster, notes);
  const Resources size = roomy_size(cluster);
  std::vector<std::string> names;
  for (Node& node : cluster.nodes) {
    node.allocatable = size;
    names.push_back(node.name);
  }
  notes.assumptions.push_back(printable(fmt::format(
      "The input has no Nodes, so {} {} made up to suit its pods{}, with {}.", join(names),
      names.size() == 1 ? "is" : "are", cluster.autoscaler ? " and allow a scale-down" : "", describe_size(size))));
}

void fill_in_sizes(Cluster& cluster, Notes& notes) {
  const Resources roomy = roomy_size(cluster);
  for (Node& node : cluster.nodes) {
    // A Node that gives some sizes has no GPUs unless it says so, but every node has these three.
    Resources missing = roomy;
    std::erase_if(missing, [&](const auto& resource) {
      const std::string& name = resource.first;
      const bool universal = name == "cpu" || name == "memory" || name == "pods";
      return node.allocatable.contains(name) || (!universal && !node.allocatable.empty());
    });
    if (missing.empty()) continue;
    node.allocatable.insert(missing.begin(), missing.end());
    notes.assumptions.push_back(
        printable(fmt::format("Node {} ({}:{}) is taken to have {}, as its status does not say.", node.name,
                              node.origin.file, node.origin.line, describe_size(missing))));
  }
}

void check_node_names(const Cluster& cluster) {
  std::vector<std::string> names;
  names.reserve(cluster.nodes.size());
  for (const Node& node : cluster.nodes) names.push_back(node.name);
  const auto check = [&](const Origin& origin, const PodTemplate& pod) {
    if (pod.node_name.empty() || std::ranges::find(names, pod.node_name) != names.end()) return;
    refuse("unknown-node",
           fmt::format("{} {} names the node '{}', which is not among the Nodes given", origin.kind, origin.name,
                       pod.node_name),
           pod.node_name_span, suggest_or_list(pod.node_name, names, "Nodes"));
  };
  for (const Workload& workload : cluster.workloads) check(workload.origin, workload.pod);
  for (const Daemon& daemon : cluster.daemons) check(daemon.origin, daemon.pod);
}

void report_unmodelled(const Reading& reading) {
  const Field& root = reading.object.root;
  reading.ignore_field(root["metadata"]["deletionTimestamp"]);
  for (const Field& annotation : root["metadata"]["annotations"].members()) {
    if (annotation.key().starts_with("delay-deletion.cluster-autoscaler.kubernetes.io/")) {
      reading.ignore(annotation.key_span(), annotation.path() + " is not modelled");
    }
  }
  reading.ignore_all_but(
      root["spec"], {"taints", "unschedulable", "configSource", "externalID", "podCIDR", "podCIDRs", "providerID"});
  for (const Field& condition : root["status"]["conditions"].items()) {
    if (condition["type"].text() == "Ready" && condition["status"].text() != "True") {
      reading.ignore(condition.span(), "not being Ready is not modelled, apart from any taints");
    }
  }
}

}  // namespace

Node read_node(const Reading& reading) {
  reading.object.require_name();
  const Field& root = reading.object.root;
  const Field status = root["status"];
  Node node{.name = reading.object.origin.name,
            .origin = reading.object.origin,
            .labels = read_labels(root["metadata"]["labels"]),
            .taints = read_taints(root["spec"]["taints"]),
            .cordoned = root["spec"]["unschedulable"].boolean(),
            .allocatable = read_resources(status["allocatable"])};
  node.allocatable.merge(read_resources(status["capacity"]));
  node.control_plane = node.labels.contains("node-role.kubernetes.io/control-plane") ||
                       node.labels.contains("node-role.kubernetes.io/master");
  const Field disabled = root["metadata"]["annotations"]["cluster-autoscaler.kubernetes.io/scale-down-disabled"];
  node.scale_down_disabled = node.control_plane || disabled.text() == "true";
  report_unmodelled(reading);
  return node;
}

void complete_nodes(Cluster& cluster, Notes& notes) {
  if (cluster.nodes.empty()) return make_up_cluster(cluster, notes);
  check_node_count(cluster.nodes.size());
  check_node_names(cluster);
  fill_in_sizes(cluster, notes);
}

void check_node_count(size_t count) {
  if (count <= kMostSlots) return;
  refuse("too-many-nodes",
         fmt::format("this cluster needs at least {} node slots, and the limit is {}", count, kMostSlots), {},
         "give two or three Nodes of each shape; each group that can grow takes one more slot");
}

}  // namespace kr::kube
