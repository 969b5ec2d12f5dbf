#include "kube/objects/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/scenario/subject.hpp"

namespace kr::kube {
namespace {

constexpr std::int64_t kMostOccurrences = 100;

[[noreturn]] void refuse_fault(const std::string& name, const Span& span) {
  std::vector<std::string> names;
  for (const FaultSummary& fault : known_faults()) names.push_back(fault.name);
  refuse("unknown-fault", fmt::format("there is no fault '{}'", name), span, suggest_or_list(name, names, "faults"));
}

bool may_stop_evicting(const std::vector<const Node*>& zone, std::int64_t losses) {
  constexpr std::int64_t kLargestSmallZone = 50;
  constexpr std::int64_t kUnhealthyPercent = 55;
  constexpr std::int64_t kFewestUnhealthy = 3;
  const auto is_being_emptied = [](const Taint& taint) {
    return taint.effect == "NoExecute" && taint.key.starts_with("node.kubernetes.io/");
  };
  const bool awaits_a_taint = losses > 0 || std::ranges::any_of(zone, [&](const Node* node) {
                                return node->lost && std::ranges::none_of(node->taints, is_being_emptied);
                              });
  const std::int64_t size = std::ssize(zone);
  // A zone that is all down is emptied at the usual rate.
  const std::int64_t lost = std::ranges::count_if(zone, &Node::lost);
  const std::int64_t down = std::min(lost + losses, size - 1);
  return awaits_a_taint && lost < size && size <= kLargestSmallZone && down >= kFewestUnhealthy &&
         100 * down >= kUnhealthyPercent * size;
}

}  // namespace

std::vector<FaultSummary> known_faults() {
  return {{"image-pull", "A pull fails, although the image exists."},
          {"container-crash", "A running container exits with a code other than 0."},
          {"node-reboot", "A node restarts: its containers stop, and its kubelet forgets what it held in memory."},
          {"kubelet-restart", "A kubelet restarts and forgets what it held in memory. Its containers go on running."},
          {"node-loss", "A node stops for good, without warning. Its Node object stays."},
          {"node-outage", "A node sends no heartbeats for a while, and then comes back. Its containers go on running."},
          {"node-pressure", "A node is short of memory, disk or process IDs for a while, and its kubelet evicts pods."},
          {"controller-restart", "A controller restarts and forgets what it held in memory."},
          {"api-error", "A controller's request to the API server fails, before or after it has taken effect."},
          {"cloud-error", "A request to the cloud provider fails."},
          {"zone-loss", "Every node of one zone stops for good, and its volumes are out of reach."}};
}

std::vector<Fault> read_faults(const std::vector<Setting>& requests) {
  std::vector<Fault> faults;
  for (const FaultSummary& known : known_faults()) faults.push_back({known.name});
  for (const auto& [text, span] : requests) {
    const size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    const auto fault = std::ranges::find(faults, name, &Fault::name);
    if (fault == faults.end()) refuse_fault(name, span);
    if (fault->allowed) refuse("bad-value", fmt::format("the fault {} is given twice", name), span);
    fault->allowed = true;
    if (equals == std::string::npos) continue;
    const std::string count = text.substr(equals + 1);
    fault->most = parse_integer(count);
    if (!fault->most || *fault->most < 1 || *fault->most > kMostOccurrences) {
      refuse("bad-value", fmt::format("the count of {} must be from 1 to {}, not '{}'", name, kMostOccurrences, count),
             span, "without a count, the fault may go on for ever");
    }
  }
  return faults;
}

void check_faults(const Cluster& cluster, bool has_models) {
  const auto fault = std::ranges::find(cluster.faults, "cloud-error", &Fault::name);
  if (fault == cluster.faults.end() || !fault->allowed || cluster.autoscaler || !cluster.pools.empty() || has_models)
    return;
  refuse("unusable-option", "the fault cloud-error needs something that calls the cloud", {},
         "add an autoscaler, with its Deployment or --autoscaler, a NodePool, or a model of your own controller");
}

void doubt_failing_zones(const Cluster& cluster, Notes& notes) {
  std::map<std::string, std::vector<const Node*>> zones;
  for (const Node& node : cluster.nodes) {
    if (!is_made_up(node) && !node.labels.contains("node.kubernetes.io/exclude-disruption"))
      zones[zone_in(node.labels)].push_back(&node);
  }
  const Fault* loss = allowed_fault(cluster, "node-loss");
  for (const auto& [name, zone] : zones) {
    if (!may_stop_evicting(zone, loss == nullptr ? 0 : loss->most.value_or(std::ssize(zone)))) continue;
    const Origin& first = zone.front()->origin;
    notes.influences.push_back(
        {.remark = remark_on(first, "most nodes of its zone can be down, and that evictions then stop is not modelled"),
         .causes = {first},
         .selectors = {{Term{}}}});
  }
}

void number_zones(Cluster& cluster, Notes& notes) {
  if (allowed_fault(cluster, "zone-loss") == nullptr) return;
  for (Node& node : cluster.nodes) {
    const std::string zone = zone_in(node.labels);
    if (zone.empty()) continue;
    node.zone = std::ranges::find(cluster.zones, zone) - cluster.zones.begin();
    if (node.zone == cluster.zones.size()) cluster.zones.push_back(zone);
  }
  if (cluster.zones.empty()) {
    refuse("unusable-option", "the fault zone-loss needs zones, and no Node is in one", {},
           fmt::format("give the Nodes the label {}, or use node-loss", kZoneLabels.front()));
  }
  if (!cluster.autoscaler && cluster.pools.empty()) return;
  notes.influences.push_back({.remark = "how nodes are added once a zone is lost is not modelled",
                              .causes = {{"Fault", "zone-loss"}},
                              .sway = Sway::Places,
                              .selectors = {{Term{}}}});
}

std::string describe_faults(const std::vector<Fault>& faults) {
  std::vector<std::string> parts;
  for (const Fault& fault : faults) {
    if (!fault.allowed) continue;
    parts.push_back(fault.most ? fmt::format("{} (at most {})", fault.name, counted(*fault.most, "time"))
                               : fault.name + " (any number of times)");
  }
  return parts.empty() ? "There are no faults." : fmt::format("These faults can happen: {}.", join(parts));
}

}  // namespace kr::kube
