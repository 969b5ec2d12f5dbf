// The nodes of a cluster: those that are given, and those that the loader makes up.
#pragma once

#include <algorithm>
#include <array>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

Node read_node(const Reading& reading);

inline bool is_made_up(const Node& node) { return node.origin.kind.empty(); }
inline bool has_given_nodes(const Cluster& cluster) { return !std::ranges::all_of(cluster.nodes, is_made_up); }

// A Node that gives some sizes has no GPUs unless it says so, but every node has these three.
inline bool is_on_every_node(const std::string& resource) {
  return resource == "cpu" || resource == "memory" || resource == "pods";
}

constexpr const char* kGpuResource = "nvidia.com/gpu";

// As the cluster autoscaler tells.
bool has_gpu(const Node& node);

// The second is from before 1.17.
constexpr std::array<const char*, 2> kZoneLabels{"topology.kubernetes.io/zone",
                                                 "failure-domain.beta.kubernetes.io/zone"};

// Empty if they name none.
std::string zone_in(const Labels& labels);

// What --nodes says: a count, the documents of a file, or neither.
struct NodeChoice {
  std::optional<size_t> count{};
  std::vector<Field> documents{};
  Span span{};
};

// Adds the file's Nodes. If the cluster then has any, refuses a pod or an event that names another.
void take_nodes(const NodeChoice& choice, Cluster& cluster, Notes& notes);

// Makes up whatever sizes the nodes lack.
void complete_sizes(const NodeChoice& choice, Cluster& cluster, Notes& notes);

// "STEM-1", or the first such name that no node has.
std::string unused_node_name(const std::string& stem, const std::vector<Node>& nodes);

// Refuses a pod or an event that names a node which the cluster lacks.
void check_node_names(const Cluster& cluster);
void check_node_count(size_t count);

}  // namespace kr::kube
