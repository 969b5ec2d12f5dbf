// Where pods may go, and where a dump shows them.
#include <algorithm>

#include "slices/sketch.hpp"

namespace clusters {
namespace {

constexpr const char* kRequired = "requiredDuringSchedulingIgnoredDuringExecution";

template <typename Suits>
void keep_to(const Sketch& sketch, Workload& workload, const Suits& suits) {
  for (const Node& node : sketch.nodes) {
    if (!suits(node)) workload.barred.insert(node.name);
  }
}

std::string another_workload(Dice& dice, const Sketch& sketch, const Workload& workload) {
  std::vector<std::string> names;
  for (const Workload& each : sketch.workloads) {
    if (each.name != workload.name) names.push_back(each.name);
  }
  return names.empty() ? workload.name : dice.pick(names);
}

void add_pod_term(Dice& dice, Workload& workload, const std::string& side, const std::string& other) {
  workload.pod_spec["affinity"][side][kRequired].push_back(
      {{"topologyKey", dice.one_in(3) ? kZone : kHost}, {"labelSelector", selector_of({other})}});
}

void avoid(Dice& dice, Sketch& sketch, Workload& workload) {
  workload.avoids =
      dice.one_in(workload.replicas > 1 ? 4 : 2) ? another_workload(dice, sketch, workload) : workload.name;
  add_pod_term(dice, workload, "podAntiAffinity", workload.avoids);
}

void follow(Dice& dice, Sketch& sketch, Workload& workload) {
  add_pod_term(dice, workload, "podAffinity",
               dice.one_in(4) ? workload.name : another_workload(dice, sketch, workload));
}

void select_disk(Dice&, Sketch& sketch, Workload& workload) {
  workload.pod_spec["nodeSelector"]["disk"] = "ssd";
  keep_to(sketch, workload, [](const Node& node) { return node.has_ssd; });
}

void select_zone(Dice& dice, Sketch& sketch, Workload& workload) {
  const std::string zone = any_of(dice, sketch.nodes).zone;
  const bool is_wanted = dice.one_in(2);
  workload.pod_spec["affinity"]["nodeAffinity"][kRequired]["nodeSelectorTerms"][0]["matchExpressions"][0] = {
      {"key", kZone}, {"operator", is_wanted ? "In" : "NotIn"}, {"values", Json::array({zone})}};
  keep_to(sketch, workload, [&](const Node& node) { return (node.zone == zone) == is_wanted; });
}

void take_port(Dice& dice, Sketch& sketch, Workload& workload) {
  workload.has_host_port = true;
  if (dice.one_in(2)) any_of(dice, sketch.workloads).has_host_port = true;
}

void taint_a_node(Dice& dice, Sketch& sketch, Workload& workload) {
  Node& node = any_of(dice, sketch.nodes);
  if (node.taint.empty()) node.taint = dice.one_in(2) ? "NoExecute" : "NoSchedule";
  if (!dice.one_in(4)) workload.pod_spec["tolerations"].push_back(random_toleration(dice, kTaintKey, node.taint));
}

void cordon_a_node(Dice& dice, Sketch& sketch, Workload&) { any_of(dice, sketch.nodes).is_cordoned = true; }

void name_a_node(Dice& dice, Sketch& sketch, Workload& workload) {
  if (workload.kind == "DaemonSet" || !sketch.gives_nodes) return;
  const std::string name = any_of(dice, sketch.nodes).name;
  workload.pod_spec["nodeName"] = name;
  keep_to(sketch, workload, [&](const Node& node) { return node.name == name; });
}

// Pod affinity and spread are left out: a cluster that has run for a while need not meet them.
bool could_be_on(const Sketch& sketch, const Workload& workload, const Node& node) {
  if (workload.barred.contains(node.name)) return false;
  if (node.taint == "NoExecute" && !workload.pod_spec.contains("tolerations")) return false;
  Room used = workload.request;
  int pods = 1;
  for (const Workload& other : sketch.workloads) {
    const auto there = static_cast<int>(std::ranges::count(other.pods, node.name, &Pod::node));
    const bool clashes = (workload.has_host_port && other.has_host_port) || workload.avoids == other.name ||
                         other.avoids == workload.name;
    if (there > 0 && clashes) return false;
    used = {used.cpu + there * other.request.cpu, used.memory + there * other.request.memory};
    pods += there;
  }
  return used.cpu <= node.room.cpu && used.memory <= node.room.memory && pods <= node.most_pods;
}

void place_replicas(Dice& dice, const Sketch& sketch, Workload& workload) {
  for (int replica = 0; replica < workload.replicas; ++replica) {
    std::vector<std::string> places;
    for (const Node& node : sketch.nodes) {
      if (could_be_on(sketch, workload, node)) places.push_back(node.name);
    }
    workload.pods.push_back(places.empty() ? Pod{Pod::State::Pending, ""} : Pod{Pod::State::Ready, dice.pick(places)});
  }
}

void unsettle(Dice& dice, Workload& workload) {
  using enum Pod::State;
  if (workload.pods.empty()) return;
  Pod& pod = any_of(dice, workload.pods);
  if (pod.state == Pending) return;
  if (workload.is_app() && workload.kind != "ReplicaSet" && dice.one_in(4)) {
    pod.is_outdated = true;
    return;
  }
  // The loader leaves out a daemon pod that has no node, and a bare Pod that is being deleted.
  pod.state = weighted<Pod::State>(dice, {{workload.kind == "DaemonSet" ? 0 : 3, Pending},
                                          {2, Unready},
                                          {1, Crashing},
                                          {workload.kind == "Pod" ? 0 : 3, Terminating},
                                          {1, Starting}});
  if (pod.state == Pending) pod.node.clear();
}

}  // namespace

// Tight means that where one pod goes can leave another no room.
void tighten_room(Dice& dice, Sketch& sketch) {
  int Room::*const scarce = dice.one_in(3) ? &Room::memory : &Room::cpu;
  int pods = 0;
  for (const Workload& workload : sketch.workloads) pods += workload.replicas;
  const bool is_crowded = pods > std::ssize(sketch.nodes);
  for (Workload& workload : sketch.workloads) {
    const bool is_small = workload.kind == "DaemonSet" || (is_crowded && workload.replicas > 1);
    workload.request.*scarce = is_small ? dice.pick<int>({25, 30, 40}) : dice.pick<int>({40, 50, 60, 70});
  }
  if (dice.one_in(8)) any_of(dice, sketch.workloads).request = {45, 45};
  if (dice.one_in(5)) any_of(dice, sketch.nodes).room.*scarce = dice.one_in(2) ? 50 : 150;
  if (dice.one_in(15)) any_of(dice, sketch.nodes).most_pods = 1;
}

void prioritise(Dice& dice, Sketch& sketch, Workload& workload) {
  Json fields{{"value", dice.one_in(4) ? -5 : 1000}};
  if (dice.one_in(6)) fields["preemptionPolicy"] = "Never";
  workload.pod_spec["priorityClassName"] = workload.name;
  sketch.others.push_back(object("scheduling.k8s.io/v1", "PriorityClass", workload.name, fields));
}

void avoid_itself(Dice& dice, Workload& workload) {
  workload.avoids = workload.name;
  add_pod_term(dice, workload, "podAntiAffinity", workload.name);
}

void spread(Dice& dice, Sketch& sketch, Workload& workload) {
  std::vector<std::string> counted{workload.name};
  if (dice.one_in(workload.replicas > 1 ? 5 : 2)) counted.push_back(another_workload(dice, sketch, workload));
  Json constraint{{"topologyKey", dice.one_in(2) ? kZone : kHost},
                  {"maxSkew", dice.one_in(5) ? 2 : 1},
                  {"whenUnsatisfiable", "DoNotSchedule"},
                  {"labelSelector", selector_of(counted)}};
  if (dice.one_in(5)) constraint["minDomains"] = between(dice, 2, 3);
  if (dice.one_in(4)) constraint["nodeTaintsPolicy"] = "Honor";
  if (dice.one_in(8)) constraint["nodeAffinityPolicy"] = "Ignore";
  if (workload.kind == "Deployment" && dice.one_in(3)) constraint["matchLabelKeys"].push_back("pod-template-hash");
  workload.pod_spec["topologySpreadConstraints"] = Json::array({constraint});
}

void add_filter(Dice& dice, Sketch& sketch, Workload& workload) {
  using Filter = void (*)(Dice&, Sketch&, Workload&);
  weighted<Filter>(dice, {{22, avoid},
                          {9, follow},
                          {20, spread},
                          {8, select_disk},
                          {7, select_zone},
                          {8, take_port},
                          {12, taint_a_node},
                          {6, cordon_a_node},
                          {3, name_a_node}})(dice, sketch, workload);
}

Json random_toleration(Dice& dice, const std::string& key, const std::string& effect) {
  Json toleration{{"key", key}, {"operator", "Exists"}, {"effect", effect}};
  if (effect == "NoExecute" && dice.one_in(2)) toleration["tolerationSeconds"] = dice.pick<int>({0, 30, 600});
  return toleration;
}

void place_pods(Dice& dice, Sketch& sketch) {
  for (Workload& workload : sketch.workloads) {
    for (const Node& node : sketch.nodes) {
      if (workload.kind == "DaemonSet" && could_be_on(sketch, workload, node))
        workload.pods.push_back({Pod::State::Ready, node.name});
    }
  }
  for (Workload& workload : sketch.workloads) {
    if (workload.kind != "DaemonSet" && workload.kind != "CronJob") place_replicas(dice, sketch, workload);
  }
  if (dice.one_in(3)) unsettle(dice, any_of(dice, sketch.workloads));
  if (dice.one_in(16)) any_of(dice, sketch.nodes).is_lost = true;
}

}  // namespace clusters
