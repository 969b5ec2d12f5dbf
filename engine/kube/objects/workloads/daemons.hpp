// DaemonSets and mirror pods, and the room that is set aside for them.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

void add_daemon_tolerations(PodTemplate& pod, bool host_network);

// With an autoscaler, a pod on each node is costly to follow, so a DaemonSet is first read as no app.
void add_daemon_set_as_room(const Reading& reading, Cluster& cluster);
// Whether that is all that they do: they fit beside the pods that are there, and no pod term ties one to another pod.
bool daemon_sets_only_take_room(const std::vector<Node>& nodes, const Cluster& cluster);

// To save following each preemption, a DaemonSet that would preempt every other pod has its room from the start, and
// its workload requests nothing more; but not if pods that are already there would have to leave.
// Needs every workload and event, and the Nodes if any are given.
void set_room_aside(const std::vector<Node>& nodes, Cluster& cluster, Notes& notes);

// Those that have a pod on the node, each DaemonSet once.
std::vector<const Daemon*> daemons_on(const std::vector<Daemon>& daemons, const Node& node);

// Gives a new node the static Pods of another, and those whose DaemonSets are not in the input.
void copy_node_pods(const std::string& from, const std::string& to, Cluster& cluster);

}  // namespace kr::kube
