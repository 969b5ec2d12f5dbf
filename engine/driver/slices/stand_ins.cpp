#include "driver/slices/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "kube/objects/pods/admission.hpp"
#include "kube/objects/relations.hpp"

namespace kr::slices {
namespace {

using kube::Cluster;
using kube::Node;
using kube::PresentPod;
using kube::Workload;

// What is known of the nodes that the excerpt names.
struct Mention {
  bool is_singled_out = false;
  std::string daemon_pods{};
  std::string other_pods{};
};

// A pod stays on its own node if that could be struck alone. Otherwise it goes to the node that stands for it.
std::map<std::string, Mention> mentions_in(const Cluster& excerpt, bool has_strikes) {
  std::map<std::string, Mention> mentions;
  for (const kube::ClusterEvent& event : excerpt.events) mentions[event.node_name].is_singled_out = true;
  for (size_t index = 0; index < excerpt.workloads.size(); ++index) {
    const Workload& workload = excerpt.workloads[index];
    mentions[workload.pod.node_name].is_singled_out = true;
    for (const PresentPod& pod : workload.present) {
      Mention& mention = mentions[pod.node_name];
      if (is_daemon_set(excerpt, workload)) {
        mention.daemon_pods +=
            fmt::format("{}:{:d}{:d}{:d}{:d},", index, pod.running, pod.ready, pod.stuck, pod.terminating);
        mention.is_singled_out = mention.is_singled_out || !pod.deleted_by.empty();
      } else {
        mention.is_singled_out = mention.is_singled_out || has_strikes;
        mention.other_pods += fmt::format("{}:{},", index, &pod - workload.present.data());
      }
    }
  }
  return mentions;
}

bool is_selected(const Node& node, const std::vector<Workload>& workloads) {
  return std::ranges::any_of(
      workloads, [&](const Workload& workload) { return workload.pod.selector.selects(node.name, node.labels); });
}

// Only what a slice reads. All that it reads of a node where none of its pods can be is whether that is lost, and with
// which zone it can be.
Node bare(const Node& node, bool is_bystander) {
  if (is_bystander)
    return {.name = node.name, .origin = node.origin, .labels = node.labels, .lost = node.lost, .zone = node.zone};
  return {.name = node.name,
          .origin = node.origin,
          .labels = node.labels,
          .taints = node.taints,
          .cordoned = node.cordoned,
          .pressures = node.pressures,
          .lost = node.lost,
          .zone = node.zone};
}

// With each slot for a new node so many times.
void for_each_node(const Cluster& whole, std::int64_t spares, const std::function<void(size_t, const Node&)>& visit) {
  for (size_t index = 0; index < whole.nodes.size(); ++index) {
    const Node& node = whole.nodes[index];
    if (!node.spare || spares > 0) visit(index, node);
    for (std::int64_t copy = 2; copy <= spares && node.spare; ++copy) {
      Node another = node;
      another.name += fmt::format("#{}", copy);
      visit(index, another);
    }
  }
}

void move_pods(const std::map<std::string, std::string>& stand_ins, Cluster& excerpt) {
  for (Workload& workload : excerpt.workloads) {
    if (is_daemon_set(excerpt, workload))
      std::erase_if(workload.present, [&](const PresentPod& pod) { return stand_ins.contains(pod.node_name); });
    for (PresentPod& pod : workload.present) {
      if (const auto stand_in = stand_ins.find(pod.node_name); stand_in != stand_ins.end())
        pod.node_name = stand_in->second;
    }
  }
}

}  // namespace

std::string kind_of(const Node& node, const std::vector<Workload>& workloads) {
  std::string kind{node.lost ? 'l' : '-', node.cordoned ? 'c' : '-'};
  for (const Workload& workload : workloads) kind += workload.pod.selector.selects(node.name, node.labels) ? 's' : '-';
  for (const Workload& workload : workloads) {
    if (is_for_another_system(workload.pod, node)) kind += 'o';
    kind += needs_given_labels(workload.pod, node) ? 'g' : '-';
  }
  for (const kube::Taint& taint : node.taints) kind += fmt::format(" {}={}:{}", taint.key, taint.value, taint.effect);
  for (const std::string& pressure : node.pressures) kind += ' ' + pressure;
  if (node.zone) kind += fmt::format(" in {}", *node.zone);
  return kind;
}

std::vector<size_t> take_nodes(const Cluster& whole, const placement::Turnover& turnover, std::int64_t copies,
                               bool every_node, Cluster& excerpt) {
  const std::map<std::string, Mention> mentions = mentions_in(excerpt, copies > 1);
  const bool has_daemons = has_daemon_set(excerpt);
  std::multimap<std::string, std::pair<size_t, Node>> kept;  // By kind, so that like slices come out the same.
  std::map<std::string, std::string> stand_ins;
  const auto offer = [&](size_t index, const Node& node) {
    const auto mention = mentions.find(node.name);
    const bool is_mentioned = mention != mentions.end();
    const bool is_bystander = !is_mentioned && !is_selected(node, excerpt.workloads);
    const bool is_held = turnover.has_a_remover() && !is_bystander && !turnover.may_lack(index);
    const bool comes_later = node.spare && has_daemons && !is_bystander;
    std::string kind = is_bystander ? std::string{'~', node.lost ? 'l' : '-'} : kind_of(node, excerpt.workloads);
    if (is_bystander && node.zone) kind += std::to_string(*node.zone);
    kind += {is_held ? 'h' : '-', comes_later ? 'n' : '-'};
    if (is_mentioned) kind += mention->second.daemon_pods;
    // Each lost node is marked in its own time.
    const bool stands_alone =
        is_mentioned && (mention->second.is_singled_out || (node.lost && mention->second.daemon_pods.empty()));
    if (stands_alone) kind.insert(0, "!" + mention->second.other_pods);
    if (stands_alone || (every_node && !is_bystander) || std::cmp_less(kept.count(kind), copies)) {
      Node& taken = kept.emplace(std::move(kind), std::pair(index, bare(node, is_bystander)))->second.second;
      taken.scale_down_disabled = is_held;
      taken.spare = comes_later;
    } else if (is_mentioned) {
      stand_ins[node.name] = kept.lower_bound(kind)->second.second.name;
    }
  };
  for_each_node(whole, turnover.grows ? copies + 1 : 0, offer);
  move_pods(stand_ins, excerpt);
  std::vector<size_t> places;
  for (auto& [kind, entry] : kept) {
    places.push_back(entry.first);
    excerpt.nodes.push_back(std::move(entry.second));
  }
  return places;
}

}  // namespace kr::slices
