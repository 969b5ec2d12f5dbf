// Candidates for pods whose volume is in use, or out of reach.
#include <algorithm>

#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/objects/storage/sites.hpp"
#include "kube/objects/workloads/workloads.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

// A claim, with the manifests that bear on it. The first of them can be a template.
struct Holding {
  const Claim* claim;
  Spot request;
  std::optional<Spot> volume{};
  std::vector<Spot> classes{};  // The versions of its one class.
};

std::optional<Spot> request_for(const Claim& claim, const Patient& patient) {
  if (const std::vector<Spot> given = patient.inventory.versions(claim.origin); !given.empty()) return given.front();
  for (const Spot& from : patient.root["spec"]["volumeClaimTemplates"].items()) {
    if (claim.origin.name.starts_with(from["metadata"]["name"]->text() + "-" + patient.origin().name + "-"))
      return from;
  }
  return {};
}

bool is_bound_to(const Spot& volume, const Holding& holding) {
  const Spot holder = volume["spec"]["claimRef"];
  const Origin& claim = holding.claim->origin;
  return volume.object().origin.name == holding.request["spec"]["volumeName"]->text() ||
         (holder["name"]->text() == claim.name && holder["namespace"]->text() == claim.name_space);
}

bool is_class_of(const Spot& storage_class, const Spot& request) {
  if (const Spot name = request["spec"]["storageClassName"]) return name->text() == storage_class.object().origin.name;
  return storage_class["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"]->text() == "true";
}

// The cluster has only the claims that can hold a pod back.
std::vector<Holding> holdings_of(const Patient& patient) {
  std::set<size_t> claims;
  for (const Workload* own : patient.workloads()) {
    std::ranges::copy(all_claims_of(*own), std::inserter(claims, claims.end()));
  }
  if (claims.empty()) return {};
  const std::vector<Spot> volumes = patient.inventory.of_kind("PersistentVolume");
  const std::vector<Spot> classes = patient.inventory.of_kind("StorageClass");
  std::vector<Holding> holdings;
  for (const size_t index : claims) {
    const Claim& claim = patient.inventory.cluster().claims[index];
    const std::optional<Spot> request = request_for(claim, patient);
    if (!request) continue;
    Holding& holding = holdings.emplace_back(Holding{&claim, *request});
    const auto volume = std::ranges::find_if(volumes, [&](const Spot& each) { return is_bound_to(each, holding); });
    if (volume != volumes.end()) holding.volume = *volume;
    std::ranges::copy_if(classes, std::back_inserter(holding.classes),
                         [&](const Spot& each) { return is_class_of(each, *request); });
  }
  return holdings;
}

std::vector<const Site*> confining_sites(const Claim& claim, const Cluster& cluster) {
  std::vector<const Site*> sites;
  for (const size_t index : claim.site ? std::set{*claim.site} : claim.options) {
    const Site& site = cluster.sites[index];
    if (!std::ranges::all_of(cluster.nodes, [&](const Node& node) { return is_within(site, node); }))
      sites.push_back(&site);
  }
  return sites;
}

// What says where its volume can be used.
Spot tie_of(const Holding& holding) {
  if (holding.volume) {
    const Spot affinity = (*holding.volume)["spec"]["nodeAffinity"];
    return affinity ? affinity : (*holding.volume)["metadata"]["labels"];
  }
  if (holding.classes.empty()) return holding.request["spec"]["storageClassName"];
  const Spot allowed = holding.classes.front()["allowedTopologies"];
  return allowed ? allowed : holding.classes.front()["provisioner"];
}

// Nothing if the site has other nodes, or cannot have.
std::optional<Edit> twin_in(const Site& site, const Patient& patient) {
  std::vector<const Node*> nodes = patient.inventory.nodes_for(patient.pod);
  std::erase_if(nodes, [&](const Node* node) {
    return !is_within(site, *node) || !patient.inventory.taints_against(patient.pod, *node, patient.origin()).empty();
  });
  if (nodes.size() != 1 || is_made_up(*nodes.front())) return {};
  const Spot original = patient.inventory.versions(nodes.front()->origin).front();
  const std::string name = unused_node_name(nodes.front()->name + "-twin", patient.inventory.cluster().nodes);
  Labels labels = read_labels(original["metadata"]["labels"].field());
  labels[kHostnameLabel] = name;
  if (!site.nodes.selects(name, labels)) return {};
  Entries entries;
  if (const Spot taints = original["spec"]["taints"]; !taints->empty())
    entries.emplace_back("spec", yaml_mapping({{"taints", taints->value()}}));
  if (const Spot size = original["status"][original["status"]["allocatable"] ? "allocatable" : "capacity"])
    entries.emplace_back("status", yaml_mapping({{"allocatable", size->value()}}));
  return addition(original.object(), "v1", "Node", name, std::move(entries), labels);
}

}  // namespace

Candidates hand_over_volumes(const Patient& patient) {
  std::vector<Spot> modes;
  for (const Holding& holding : holdings_of(patient)) {
    if (holding.claim->access != Access::Shared && !holding.claim->is_from_template)
      modes.push_back(holding.request["spec"]["accessModes"]);
  }
  return modes.empty() ? Candidates() : take_turns(patient, modes);
}

Candidates bind_after_scheduling(const Patient& patient) {
  Candidate candidate{"bind each volume only once its pod has a node", {}};
  std::vector<Spot> unmet;
  for (const Holding& holding : holdings_of(patient)) {
    const Claim& claim = *holding.claim;
    if (!claim.obstacle.empty()) unmet.push_back(holding.request["spec"]);
    if (claim.waits_for_pod || holding.volume || confining_sites(claim, patient.inventory.cluster()).empty()) continue;
    for (const Spot& version : holding.classes) {
      candidate.because.push_back(version["volumeBindingMode"]);
      candidate.patch.push_back(setting(version["volumeBindingMode"], yaml_text("WaitForFirstConsumer")));
    }
  }
  return {pointing_at(unmet), candidate};
}

Candidates add_nodes_near_volumes(const Patient& patient) {
  Candidate candidate{"have a second node from which each volume can be used", {}};
  for (const Holding& holding : holdings_of(patient)) {
    for (const Site* site : confining_sites(*holding.claim, patient.inventory.cluster())) {
      candidate.because.push_back(tie_of(holding));
      if (std::optional<Edit> twin = twin_in(*site, patient)) candidate.patch.push_back(std::move(*twin));
    }
  }
  return {candidate};
}

}  // namespace kr::kube::usual
