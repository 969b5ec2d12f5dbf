#include "kube/objects/nodes/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/nodes/pressure.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

constexpr std::int64_t kGibibyte = std::int64_t{1} << 30;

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

// A sentence for each topologyKey but the hostname, each with a space before it.
std::string describe_domains(const Cluster& cluster) {
  std::string text;
  std::set<std::string> keys = topology_keys(cluster);
  if (allowed_fault(cluster, "zone-loss") != nullptr) keys.insert(kZoneLabels.front());
  for (const std::string& key : keys) {
    if (key == kHostnameLabel) continue;
    std::vector<std::string> values;
    values.reserve(cluster.nodes.size());
    for (const Node& node : cluster.nodes) values.push_back(node.labels.contains(key) ? node.labels.at(key) : "none");
    text += std::ranges::count(values, values.front()) == std::ssize(values)
                ? fmt::format(" Each has {}={}.", key, values.front())
                : fmt::format(" Their values of {} are, in order, {}.", key, abridged(values));
  }
  return text;
}

void size_made_up_nodes(Cluster& cluster, bool are_counted, Notes& notes) {
  const Resources size = made_up_size(cluster);
  std::vector<std::string> names;
  for (Node& node : cluster.nodes) {
    node.allocatable = size;
    names.push_back(node.name);
  }
  if (!cluster.has_workloads()) return;
  const char* spare = "";
  if (!are_counted && nodes_taken(cluster) > 0) spare = " and leave a spare";
  if (!are_counted && cluster.autoscaler) spare = " and allow a scale-down";
  notes.assumptions.push_back(printable(fmt::format(
      "The input has no Nodes, so {} {} made up to suit its pods{}.{} The size ({}) is chosen so that "
      "everything fits, as far as real machines go; real sizes need --nodes FILE.",
      abridged(names), names.size() == 1 ? "is" : "are", spare, describe_domains(cluster), describe_size(size))));
}

void fill_in_sizes(Cluster& cluster, Notes& notes) {
  const auto is_sized = [](const Node& node) {
    return node.allocatable.contains("cpu") && node.allocatable.contains("memory") && node.allocatable.contains("pods");
  };
  // To make up a size takes a look at every workload on every node.
  if (std::ranges::all_of(cluster.nodes, is_sized)) return;
  const Resources roomy = made_up_size(cluster);
  std::map<std::string, std::vector<std::string>> filled;
  for (Node& node : cluster.nodes) {
    Resources missing = roomy;
    std::erase_if(missing, [&](const auto& resource) {
      const std::string& name = resource.first;
      return node.allocatable.contains(name) || (!is_on_every_node(name) && !node.allocatable.empty());
    });
    if (missing.empty()) continue;
    node.allocatable.insert(missing.begin(), missing.end());
    filled[describe_size(missing)].push_back(
        fmt::format("Node {} ({}:{})", node.name, node.origin.file, node.origin.line));
  }
  for (const auto& [size, nodes] : filled) {
    const bool is_one = nodes.size() == 1;
    notes.assumptions.push_back(
        printable(fmt::format("{} {} taken to have {}, as {} status does not say.", abridged(nodes),
                              is_one ? "is" : "are", size, is_one ? "its" : "their")));
  }
}

void report_unmodelled(const Reading& reading) {
  const Field& root = reading.object.root;
  if (const Field deletion = root["metadata"]["deletionTimestamp"])
    reading.doubt(deletion.key_span(), "it is being deleted, which is not modelled");
  for (const Field& annotation : root["metadata"]["annotations"].members()) {
    if (annotation.key().starts_with("delay-deletion.cluster-autoscaler.kubernetes.io/")) {
      reading.ignore(annotation.key_span(), annotation.path() + " is not modelled");
    }
  }
  reading.ignore_all_but(
      root["spec"], {"taints", "unschedulable", "configSource", "externalID", "podCIDR", "podCIDRs", "providerID"});
}

}  // namespace

bool has_gpu(const Node& node) {
  constexpr std::array kLabels{"cloud.google.com/gke-accelerator", "cluster-api/accelerator",
                               "k8s.amazonaws.com/accelerator", "kubernetes.azure.com/accelerator"};
  return amount_of(node.allocatable, kGpuResource) > 0 ||
         std::ranges::any_of(kLabels, [&](const char* label) { return node.labels.contains(label); });
}

std::string zone_in(const Labels& labels) {
  for (const char* key : kZoneLabels) {
    if (const auto label = labels.find(key); label != labels.end()) return label->second;
  }
  return {};
}

void check_node_names(const Cluster& cluster) {
  std::vector<std::string> names;
  names.reserve(cluster.nodes.size());
  for (const Node& node : cluster.nodes) names.push_back(node.name);
  const auto check = [&](const std::string& what, const std::string& name, const Span& span) {
    if (name.empty() || std::ranges::find(names, name) != names.end()) return;
    refuse("unknown-node", fmt::format("{} names the node '{}', which is not among the Nodes given", what, name), span,
           suggest_or_list(name, names, "Nodes"));
  };
  const auto check_template = [&](const Origin& origin, const PodTemplate& pod) {
    check(origin.kind + " " + origin.name, pod.node_name, pod.node_name_span);
  };
  for (const Workload& workload : cluster.workloads) {
    check_template(workload.origin, workload.pod);
    for (const PresentPod& pod : workload.present) check("Pod " + pod.name, pod.node_name, {});
  }
  for (const Daemon& daemon : cluster.daemons) check_template(daemon.origin, daemon.pod);
  for (const ClusterEvent& event : cluster.events) check("an event", event.node_name, event.span);
}

std::string unused_node_name(const std::string& stem, const std::vector<Node>& nodes) {
  for (int number = 1;; ++number) {
    std::string name = with_suffix(stem, std::to_string(number));
    if (std::ranges::find(nodes, name, &Node::name) == nodes.end()) return name;
  }
}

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
  node.do_not_disrupt = root["metadata"]["annotations"]["karpenter.sh/do-not-disrupt"].text() == "true";
  node.lost = std::ranges::any_of(status["conditions"].items(), [](const Field& condition) {
    return condition["type"].text() == "Ready" && condition["status"].text() != "True";
  });
  read_pressures(status["conditions"], node);
  report_unmodelled(reading);
  return node;
}

void take_nodes(const NodeChoice& choice, Cluster& cluster, Notes& notes) {
  if ((choice.count || !choice.documents.empty()) && !cluster.nodes.empty()) {
    const Origin& first = cluster.nodes.front().origin;
    refuse("unusable-option",
           fmt::format("the nodes are chosen twice: the manifests have Node {} at {}:{}", first.name, first.file,
                       first.line),
           choice.span, "leave out either the manifests' Nodes, or --nodes and the scenario's 'nodes'");
  }
  for (const Object& object : read_objects(choice.documents)) {
    const Reading reading{object, cluster.kubernetes, notes};
    if (object.is("", "Node")) {
      cluster.nodes.push_back(read_node(reading));
    } else {
      reading.ignore_object("only Nodes are taken from this file");
    }
  }
  if (!choice.documents.empty() && cluster.nodes.empty()) {
    refuse("no-nodes", "the file of nodes has no Node", choice.documents.front().span(),
           "'kubectl get nodes -o yaml' writes one");
  }
  if (!cluster.nodes.empty()) check_node_names(cluster);
}

void complete_sizes(const NodeChoice& choice, Cluster& cluster, Notes& notes) {
  if (is_made_up(cluster.nodes.front())) return size_made_up_nodes(cluster, choice.count.has_value(), notes);
  fill_in_sizes(cluster, notes);
}

void check_node_count(size_t count) {
  if (count > kMostNodes)
    refuse("too-many-nodes", fmt::format("this cluster has {} nodes, and the limit is {}", count, kMostNodes));
}

}  // namespace kr::kube
