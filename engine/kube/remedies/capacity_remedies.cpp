// Candidates that change how much a workload asks for. The sums here are estimates, to pick numbers worth a trial.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/workloads.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

struct Divisible {
  const char* name;
  int decimals;
  std::int64_t grain;  // A request is lowered to a multiple of this.
  std::int64_t unit;
  const char* suffix;
};

constexpr std::array kDivisibles{Divisible{"cpu", 3, 10, 1, "m"}, Divisible{"memory", 0, kMebibyte, kMebibyte, "Mi"}};

std::vector<const Node*> open_nodes(const Patient& patient) {
  std::vector<const Node*> nodes = patient.inventory.nodes_for(patient.pod);
  std::erase_if(nodes, [&](const Node* node) {
    return patient.pod.node_name.empty() &&
           (node->cordoned || !patient.inventory.taints_against(patient.pod, *node, patient.origin()).empty());
  });
  return nodes;
}

// What each node has left for it. With `shared`, each other workload is spread evenly over the nodes that it can use.
std::vector<std::int64_t> room_for(const Patient& patient, const std::string& resource, bool shared) {
  const Inventory& inventory = patient.inventory;
  const Cluster& cluster = inventory.cluster();
  const std::vector<const Node*> nodes = open_nodes(patient);
  std::vector<std::int64_t> room;
  room.reserve(nodes.size());
  for (const Node* node : nodes) {
    room.push_back(amount_of(node->allocatable, resource) -
                   amount_of(daemon_requests(cluster.daemons, *node), resource));
  }
  for (size_t index = 0; shared && index < cluster.workloads.size(); ++index) {
    const Workload& other = cluster.workloads[index];
    const App* app = app_of(cluster, other);
    if (is_same_name(other.origin, patient.origin()) || (app != nullptr && app->workload != index)) continue;
    const std::vector<const Node*> its = inventory.nodes_for(other.pod);
    const std::int64_t pods = app == nullptr ? 1 : app->replicas;
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (std::ranges::find(its, nodes[i]) == its.end()) continue;
      const std::int64_t here = std::clamp<std::int64_t>((pods + std::ssize(its) - 1) / std::ssize(its), 1, 1000);
      room[i] =
          std::max<std::int64_t>(0, room[i] - here * std::min(amount_of(other.pod.requests, resource), kLargestAmount));
    }
  }
  return room;
}

std::int64_t pods_fitting(const std::vector<std::int64_t>& room, std::int64_t request) {
  std::int64_t pods = 0;
  for (const std::int64_t left : room) pods += std::max<std::int64_t>(left, 0) / request;
  return pods;
}

// The greatest request, up to the present one, with which they all fit; or 0.
std::int64_t request_that_fits(const std::vector<std::int64_t>& room, std::int64_t pods, std::int64_t request) {
  std::int64_t fits = 0;
  for (std::int64_t too_much = request + 1; fits + 1 < too_much;) {
    const std::int64_t middle = std::midpoint(fits, too_much);
    (pods_fitting(room, middle) >= pods ? fits : too_much) = middle;
  }
  return fits;
}

// Each container gives up the same share.
void scale_requests(const Patient& patient, const Divisible& resource, std::int64_t from, std::int64_t to,
                    Patch& patch) {
  for (const Spot& container : containers_in(patient.pod_spec)) {
    const Spot request = container["resources"]["requests"][resource.name];
    const std::string written = request->text(container["resources"]["limits"][resource.name]->text("0"));
    const auto amount = static_cast<double>(parse_quantity(written, resource.decimals).value_or(0));
    if (amount == 0) continue;
    const auto share = static_cast<std::int64_t>(amount * static_cast<double>(to) / static_cast<double>(from));
    const std::int64_t lowered = std::max(share - share % resource.grain, resource.unit);
    patch.push_back(setting(request, yaml_text(fmt::format("{}{}", lowered / resource.unit, resource.suffix))));
  }
}

}  // namespace

Candidates lower_requests(const Patient& patient) {
  const std::vector<const Node*> nodes = open_nodes(patient);
  const std::int64_t pods = patient.is_scalable() ? patient.replicas() : 1;
  Candidates candidates;
  std::vector<std::int64_t> previous;
  for (const bool shared : {false, true}) {
    Candidate candidate{
        shared ? "request no more than the other workloads leave" : "request no more than the nodes have",
        {},
        {},
        "lower"};
    std::vector<std::int64_t> sizes;
    for (const Divisible& resource : kDivisibles) {
      const std::int64_t request = amount_of(patient.pod.requests, resource.name);
      std::vector<std::int64_t> room = room_for(patient, resource.name, shared);
      const auto roomiest = std::ranges::max_element(room) - room.begin();
      // A DaemonSet needs room on every node.
      if (patient.origin().kind == "DaemonSet" && !room.empty()) room = {std::ranges::min(room)};
      sizes.push_back(request_that_fits(room, pods, request));
      if (sizes.back() == request || sizes.back() < resource.grain) continue;
      scale_requests(patient, resource, request, sizes.back(), candidate.patch);
      for (const Spot& node : patient.inventory.versions(nodes[roomiest]->origin)) {
        const Spot allocatable = node["status"]["allocatable"][resource.name];
        candidate.because.push_back(allocatable ? allocatable : node["status"]["capacity"][resource.name]);
      }
    }
    if (!candidate.because.empty() && sizes != previous) candidates.push_back(std::move(candidate));
    previous = sizes;
  }
  return candidates;
}

Candidates fewer_replicas(const Patient& patient) {
  if (!patient.is_scalable()) return {};
  const std::int64_t replicas = patient.replicas();
  const PodTemplate& pod = patient.pod;
  const std::vector<const Node*> nodes = open_nodes(patient);
  std::vector<std::int64_t> ceilings;
  if (!pod.host_ports.empty()) ceilings.push_back(std::ssize(nodes));
  for (const PodTerm& term : pod.anti_affinity) {
    std::set<std::string> domains;
    for (const Node* node : nodes) {
      if (node->labels.contains(term.topology_key)) domains.insert(node->labels.at(term.topology_key));
    }
    ceilings.push_back(std::ssize(domains));
  }
  for (const auto& [resource, request] : pod.requests) {
    for (const bool shared : {false, true})
      ceilings.push_back(pods_fitting(room_for(patient, resource, shared), request));
  }
  // One fewer than fit leaves room for a rollout, or for a node to be drained.
  std::set<std::int64_t, std::greater<>> counts;
  for (const std::int64_t ceiling : ceilings) {
    if (ceiling <= replicas) counts.insert({ceiling, ceiling - 1});
  }
  constexpr size_t kMostCounts = 3;
  Candidates candidates;
  for (const std::int64_t count : counts) {
    if (count < 1 || count >= replicas || candidates.size() == kMostCounts) continue;
    candidates.push_back({fmt::format("run only {} of them", count),
                          {setting(patient.root["spec"]["replicas"], yaml_number(count))},
                          {},
                          "fewer"});
  }
  return candidates;
}

Candidates one_more_replica(const Patient& patient) {
  const std::vector<Origin> budgets = patient.inventory.budgets_over(patient.origin());
  if (!patient.is_scalable() || budgets.empty()) return {};
  Candidate candidate{"run one more replica",
                      {setting(patient.root["spec"]["replicas"], yaml_number(patient.replicas() + 1))}};
  for (const Origin& budget : budgets) {
    for (const Spot& version : patient.inventory.versions(budget)) {
      if (const Spot least = version["spec"]["minAvailable"]) candidate.because.push_back(least);
    }
  }
  return {candidate};
}

}  // namespace kr::kube::usual
