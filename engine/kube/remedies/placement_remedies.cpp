// Candidates that change where a pod may run.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

constexpr const char* kCordonTaint = "node.kubernetes.io/unschedulable";

// These say that something is wrong with the node, or that it is going away.
bool is_a_warning(const Taint& taint) {
  return taint.key.starts_with("node.kubernetes.io/") || taint.key == "ToBeDeletedByClusterAutoscaler";
}

yaml::Value toleration_for(const Taint& taint) {
  return yaml_mapping(
      {{"key", yaml_text(taint.key)},
       taint.value.empty() ? std::pair("operator", yaml_text("Exists")) : std::pair("value", yaml_text(taint.value)),
       {"effect", yaml_text(taint.effect)}});
}

// Each of several obstacles may be the only one, or it may take all of them.
Candidates each_then_all(Candidates each, const std::string& description) {
  Candidate all{description, {}};
  for (const Candidate& candidate : each) std::ranges::copy(candidate.patch, std::back_inserter(all.patch));
  if (each.size() > 1) each.push_back(std::move(all));
  for (Candidate& candidate : each) candidate.goal = description;
  return each;
}

}  // namespace

Candidates tolerate_taints(const Patient& patient) {
  constexpr size_t kMostKindsOfNode = 3;
  const Inventory& inventory = patient.inventory;
  std::vector<const Node*> nodes = inventory.nodes_for(patient.pod);
  std::ranges::stable_sort(nodes, {}, &Node::control_plane);
  Candidates candidates;
  for (const Node* node : nodes) {
    std::vector<Taint> taints = inventory.taints_against(patient.pod, *node, patient.origin());
    std::erase_if(taints, is_a_warning);
    std::vector<std::string> names;
    std::vector<yaml::Value> tolerations;
    for (const Taint& taint : taints) {
      names.push_back(fmt::format("{}{}{}:{}", taint.key, taint.value.empty() ? "" : "=", taint.value, taint.effect));
      tolerations.push_back(toleration_for(taint));
    }
    const std::string description = "tolerate " + join(names, " and ");
    if (taints.empty() || std::ranges::count(candidates, description, &Candidate::description) > 0) continue;
    candidates.push_back({description,
                          {appending(patient.pod_spec["tolerations"], tolerations)},
                          inventory.spots_of(*node, taints),
                          "tolerate"});
    if (candidates.size() == kMostKindsOfNode) break;
  }
  return candidates;
}

Candidates tolerate_for_good(const Patient& patient) {
  Candidate candidate{"tolerate the taint with no time limit", {}};
  for (const Spot& item : patient.pod_spec["tolerations"].items()) {
    if (!item["tolerationSeconds"]) continue;
    const Toleration toleration = read_toleration(item.field());
    const auto runs_out_on = [&](const Node* node) {
      return std::ranges::any_of(patient.inventory.taints_of(*node), [&](const Taint& taint) {
        return !is_a_warning(taint) && toleration.tolerates(taint);
      });
    };
    if (std::ranges::any_of(patient.inventory.nodes_for(patient.pod), runs_out_on)) {
      candidate.patch.push_back(removal(item["tolerationSeconds"]));
    }
  }
  return {candidate};
}

Candidates narrow_tolerations(const Patient& patient) {
  Candidate candidate{"stop tolerating the taints of a node that is being emptied", {}};
  for (const Spot& item : patient.pod_spec["tolerations"].items()) {
    const std::string key = item["key"]->text();
    if (key.empty() || key == kCordonTaint || key == "ToBeDeletedByClusterAutoscaler") {
      candidate.patch.push_back(removal(item));
    }
  }
  return {candidate};
}

Candidates unpin(const Patient& patient) {
  // In a dump, a Pod's nodeName is the scheduler's doing.
  if (patient.pod.node_name.empty() || (patient.origin().kind == "Pod" && patient.root["status"]["phase"])) return {};
  const Edit unpinned = removal(patient.pod_spec["nodeName"]);
  Candidates candidates;
  for (const Node* node : patient.inventory.nodes_for(patient.pod)) {
    const auto hostname = node->labels.find(kHostnameLabel);
    if (hostname == node->labels.end()) continue;
    candidates.push_back(
        {"ask the scheduler for the node, rather than go around it",
         {unpinned, setting(patient.pod_spec["nodeSelector"][kHostnameLabel], yaml_text(hostname->second))},
         {},
         "unpin"});
  }
  candidates.push_back({"let the scheduler choose the node", {unpinned}, {}, "unpin"});
  for (Candidate& candidate : candidates) candidate.safeguards = {"pods_get_scheduled"};
  return candidates;
}

Candidates drop_node_selector(const Patient& patient) {
  Candidates each;
  for (const Spot& entry : patient.pod_spec["nodeSelector"].members()) {
    const auto has_it = [&](const Node& node) {
      const auto label = node.labels.find(entry->key());
      return label != node.labels.end() && label->second == entry->text();
    };
    if (std::ranges::all_of(patient.inventory.cluster().nodes, has_it)) continue;
    each.push_back({"stop selecting nodes by " + entry->key(), {removal(entry)}});
  }
  return each_then_all(std::move(each), "stop selecting nodes by these labels");
}

Candidates drop_node_affinity(const Patient& patient) {
  const Spot required = patient.pod_spec["affinity"]["nodeAffinity"][kRequiredTerms];
  if (!required) return {};
  return {{"drop the required node affinity", {removal(required)}}};
}

Candidates prefer_pod_terms(const Patient& patient) {
  constexpr int kHighestWeight = 100;
  Candidates each;
  for (const auto& [key, name] :
       {std::pair("podAntiAffinity", "anti-affinity"), std::pair("podAffinity", "affinity")}) {
    const Spot terms = patient.pod_spec["affinity"][key];
    std::vector<yaml::Value> preferred;
    for (const Spot& term : terms[kRequiredTerms].items()) {
      preferred.push_back(yaml_mapping({{"weight", yaml_number(kHighestWeight)}, {"podAffinityTerm", term->value()}}));
    }
    if (preferred.empty()) continue;
    each.push_back({fmt::format("make the pod {} a preference", name),
                    {removal(terms[kRequiredTerms]),
                     appending(terms["preferredDuringSchedulingIgnoredDuringExecution"], preferred)}});
  }
  return each_then_all(std::move(each), "make the pod affinity and anti-affinity preferences");
}

Candidates soften_spread(const Patient& patient) {
  Candidate honour{"leave tainted and cordoned nodes out of the spread", {}};
  Candidates each;
  for (const Spot& constraint : patient.pod_spec["topologySpreadConstraints"].items()) {
    const Spot response = constraint["whenUnsatisfiable"];
    if (response->text() == "ScheduleAnyway") continue;
    if (const Spot policy = constraint["nodeTaintsPolicy"]; policy->text() != "Honor") {
      honour.patch.push_back(setting(policy, yaml_text("Honor")));
    }
    each.push_back({fmt::format("make the spread over {} a preference", constraint["topologyKey"]->text()),
                    {setting(response, yaml_text("ScheduleAnyway"))}});
    // The API server accepts it only with DoNotSchedule.
    if (constraint["minDomains"]) each.back().patch.push_back(removal(constraint["minDomains"]));
  }
  Candidates candidates = each_then_all(std::move(each), "make every spread a preference");
  candidates.insert(candidates.begin(), std::move(honour));
  return candidates;
}

Candidates spread_each_revision(const Patient& patient) {
  const char* revision = patient.origin().kind == "Deployment" ? "pod-template-hash" : "controller-revision-hash";
  Candidate candidate{"leave the old pods of a rollout out of the spread", {}};
  for (const Spot& constraint : patient.pod_spec["topologySpreadConstraints"].items()) {
    if (constraint["whenUnsatisfiable"]->text() == "ScheduleAnyway") continue;
    candidate.because.push_back(constraint);
    const Spot keys = constraint["matchLabelKeys"];
    if (!patient.rolls_out() || std::ranges::count(keys->texts(), revision) > 0) continue;
    candidate.patch.push_back(appending(keys, {yaml_text(revision)}));
  }
  return {candidate};
}

Candidates drop_host_ports(const Patient& patient) {
  // On the host's network every port is a host port, whatever the manifest says.
  if (patient.pod_spec["hostNetwork"]->boolean()) return {};
  Candidate candidate{"use no host port", {}};
  for (const Spot& container : containers_in(patient.pod_spec)) {
    for (const Spot& port : container["ports"].items()) {
      if (port["hostPort"]) candidate.patch.push_back(removal(port["hostPort"]));
    }
  }
  return {candidate};
}

}  // namespace kr::kube::usual
