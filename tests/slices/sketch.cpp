#include "slices/sketch.hpp"

namespace clusters {
namespace {

Json ready_condition(const std::string& status) { return Json::array({{{"type", "Ready"}, {"status", status}}}); }

Json manifest_of(const Node& node) {
  Json manifest = object("v1", "Node", node.name, {{"spec", Json::object()}});
  manifest["metadata"]["labels"] = {{kHost, node.name}, {kZone, node.zone}, {"disk", node.has_ssd ? "ssd" : "hdd"}};
  manifest["metadata"]["labels"].update(node.labels);
  if (node.is_cordoned) manifest["spec"]["unschedulable"] = true;
  if (!node.taint.empty()) manifest["spec"]["taints"].push_back({{"key", kTaintKey}, {"effect", node.taint}});
  manifest["status"] = {{"allocatable", amounts_of(node.room)},
                        {"conditions", ready_condition(node.is_lost ? "Unknown" : "True")}};
  manifest["status"]["allocatable"]["pods"] = node.most_pods;
  return manifest;
}

Json template_of(const Workload& workload) {
  Json container{{"name", "main"}, {"image", workload.image}};
  container.update(workload.container);
  container["resources"]["requests"] = amounts_of(workload.request);
  if (workload.has_host_port) container["ports"].push_back({{"containerPort", 80}, {"hostPort", 80}});
  Json pod{{"spec", workload.pod_spec}};
  pod["metadata"]["labels"] = workload.labels;
  pod["metadata"]["labels"]["app"] = workload.name;
  if (!workload.annotations.empty()) pod["metadata"]["annotations"] = workload.annotations;
  pod["spec"]["containers"].push_back(container);
  return pod;
}

Json status_of(Pod::State state) {
  using enum Pod::State;
  Json status{{"phase", state == Pending || state == Starting ? "Pending" : "Running"},
              {"conditions", ready_condition(state == Ready || state == Terminating ? "True" : "False")}};
  if (state == Crashing) status["containerStatuses"][0]["state"]["waiting"]["reason"] = "CrashLoopBackOff";
  return status;
}

// An outdated pod's template is in no other object, so the loader takes it from the pod.
Json manifest_of(Workload owner, size_t index) {
  const Pod pod = owner.pods[index];
  const bool is_bare = owner.kind == "Pod";
  if (pod.is_outdated) owner.image = owner.name + ":0";
  Json manifest =
      object("v1", "Pod", is_bare ? owner.name : owner.name + "-" + std::to_string(index), template_of(owner));
  if (!is_bare) {
    manifest["metadata"]["ownerReferences"].push_back({{"apiVersion", owner.is_batch() ? "batch/v1" : "apps/v1"},
                                                       {"kind", owner.kind},
                                                       {"name", owner.name},
                                                       {"controller", true}});
  }
  if (pod.state == Pod::State::Terminating) manifest["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z";
  if (!pod.node.empty()) manifest["spec"]["nodeName"] = pod.node;
  manifest["status"] = status_of(pod.state);
  return manifest;
}

}  // namespace

Json object(const std::string& version, const std::string& kind, const std::string& name, Json fields) {
  fields["apiVersion"] = version;
  fields["kind"] = kind;
  fields["metadata"]["name"] = name;
  return fields;
}

Json amounts_of(Room room) {
  return {{"cpu", std::to_string(20 * room.cpu) + "m"}, {"memory", std::to_string(40 * room.memory) + "Mi"}};
}

Json selector_of(const std::vector<std::string>& names) {
  Json selector;
  if (names.size() == 1) {
    selector["matchLabels"]["app"] = names[0];
  } else {
    selector["matchExpressions"].push_back({{"key", "app"}, {"operator", "In"}, {"values", names}});
  }
  return selector;
}

Json manifest_of(const Workload& workload) {
  Json fields = workload.kind == "Pod" ? template_of(workload) : Json{{"spec", workload.spec}};
  if (!workload.own_annotations.empty()) fields["metadata"]["annotations"].update(workload.own_annotations);
  if (workload.kind == "Pod") return object("v1", "Pod", workload.name, fields);
  Json& spec = fields["spec"];
  if (workload.is_batch()) {
    Json& job = workload.kind == "Job" ? spec : spec["jobTemplate"]["spec"];
    job = workload.job_spec;
    job["template"] = template_of(workload);
    return object("batch/v1", workload.kind, workload.name, fields);
  }
  spec["selector"] = selector_of({workload.name});
  spec["template"] = template_of(workload);
  if (workload.is_scalable()) spec["replicas"] = workload.replicas;
  return object("apps/v1", workload.kind, workload.name, fields);
}

std::string text_of(const std::vector<Json>& objects) {
  std::string text;
  for (const Json& each : objects) text += "---\n" + each.dump() + "\n";
  return text;
}

std::string text_of(const Sketch& sketch) {
  std::vector<Json> objects;
  for (const Node& node : sketch.nodes) {
    if (sketch.gives_nodes) objects.push_back(manifest_of(node));
  }
  for (const Workload& workload : sketch.workloads) {
    if (workload.kind != "Pod" || workload.pods.empty()) objects.push_back(manifest_of(workload));
    for (size_t index = 0; index < workload.pods.size(); ++index) objects.push_back(manifest_of(workload, index));
  }
  return text_of(objects) + text_of(sketch.budgets) + text_of(sketch.others);
}

}  // namespace clusters
