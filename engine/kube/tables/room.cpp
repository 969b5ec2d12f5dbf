#include "kube/tables/room.hpp"

#include <algorithm>
#include <map>

#include "kube/objects/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/workloads.hpp"

namespace kr::kube {
namespace {

// A node that lacks the label is on its own.
std::vector<std::vector<size_t>> by_domain(const Cluster& cluster, const std::vector<size_t>& nodes,
                                           const std::string& key) {
  std::map<std::pair<bool, std::string>, std::vector<size_t>> domains;
  for (const size_t index : nodes) {
    const Node& node = cluster.nodes[index];
    const bool has_label = node.labels.contains(key);
    domains[{has_label, has_label ? node.labels.at(key) : node.name}].push_back(index);
  }
  std::vector<std::vector<size_t>> groups;
  groups.reserve(domains.size());
  for (auto& [name, members] : domains) groups.push_back(std::move(members));
  return groups;
}

}  // namespace

std::int64_t plus_pods(std::int64_t total, std::int64_t pods, std::int64_t request) {
  if (request > 0 && pods > kPlenty / request) return kPlenty;
  return std::min(total + pods * request, kPlenty);
}

Room::Room(const Cluster& cluster) : cluster_(cluster), outlooks_(cluster.workloads.size()) {
  for (const Node& node : cluster.nodes) set_aside_.push_back(daemon_requests(cluster.daemons, node));
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const Workload& workload = cluster.workloads[index];
    std::vector<bool>& reached = reaches_.emplace_back();
    for (const Node& node : cluster.nodes) reached.push_back(can_reach(workload, node));
    lasting_.push_back(lasting_pods(cluster, index));
    on_one_node_.push_back(most_on_one_node(cluster, index));
    owner_.push_back(workload.of_app ? templates_of(cluster, workload.of_app->app).front() : index);
  }
}

std::int64_t Room::on(size_t node, const std::string& resource) const {
  const Resources& size = cluster_.nodes[node].allocatable;
  if (!size.contains(resource) && (size.empty() || is_on_every_node(resource))) return kPlenty;
  return amount_of(size, resource) - amount_of(set_aside_[node], resource);
}

Resources Room::most_requested(size_t node) const {
  Resources total;
  for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
    if (!reaches(index, node)) continue;
    for (const auto& [name, amount] : cluster_.workloads[index].pod.requests) {
      total[name] = plus_pods(total[name], on_one_node_[index], amount);
    }
  }
  return total;
}

std::int64_t Room::capacity(size_t workload) const {
  const Workload& asked = cluster_.workloads[workload];
  Nodes reached;
  std::int64_t total = 0;
  for (size_t node = 0; node < cluster_.nodes.size(); ++node) {
    if (!reaches(workload, node)) continue;
    reached.push_back(node);
    std::int64_t pods = asked.pod.host_ports.empty() ? kPlenty : 1;
    for (const auto& [name, amount] : asked.pod.requests) {
      if (amount > 0) pods = std::clamp<std::int64_t>(on(node, name) / amount, 0, pods);
    }
    total = plus_pods(total, pods, 1);
  }
  for (const PodTerm& term : asked.pod.anti_affinity) {
    const auto has_label = [&](size_t node) { return cluster_.nodes[node].labels.contains(term.topology_key); };
    // A pod with a nodeName skips the scheduler, and the kubelet knows nothing of anti-affinity.
    if (asked.pod.node_name.empty() && matches(term.selector, asked) && std::ranges::all_of(reached, has_label)) {
      total = std::min(total, std::ssize(by_domain(cluster_, reached, term.topology_key)));
    }
  }
  return total;
}

bool Room::is_ample_around(size_t workload) {
  for (size_t other = 0; other < cluster_.workloads.size(); ++other) {
    if (outlook(other).always_fits) continue;
    if (other == workload || !keys_kept_apart(cluster_.workloads[workload], cluster_.workloads[other]).empty()) {
      return false;
    }
    for (size_t node = 0; node < cluster_.nodes.size(); ++node) {
      if (outlook(other).can_be_crowded && reaches(workload, node) && reaches(other, node)) return false;
    }
  }
  return true;
}

const Room::Outlook& Room::outlook(size_t workload) {
  std::optional<Outlook>& known = outlooks_[workload];
  if (known) return *known;
  const Workload& asked = cluster_.workloads[workload];
  if (starts_in_place(cluster_, asked) && !can_be_dislodged(cluster_, asked)) return known.emplace();
  Outlook found;
  for (const Nodes& nodes : choices(workload)) {
    std::int64_t full = 0;
    for (const auto& [name, amount] : asked.pod.requests) {
      if (amount > 0) full += filled(workload, nodes, name);
    }
    const std::int64_t blocked = full + barred(workload, nodes);
    found.can_be_crowded = found.can_be_crowded || full > 0;
    found.always_fits = found.always_fits && (blocked == 0 || blocked + nodes_taken(cluster_) < std::ssize(nodes));
  }
  return known.emplace(found);
}

// Sets of nodes, to any one of which a pod may be confined.
std::vector<Room::Nodes> Room::choices(size_t workload) const {
  const Workload& asked = cluster_.workloads[workload];
  Nodes open;
  for (size_t node = 0; node < cluster_.nodes.size(); ++node) {
    const auto fits = [&](const auto& request) { return request.second <= on(node, request.first); };
    if (is_open_to(asked, cluster_.nodes[node]) && std::ranges::all_of(asked.pod.requests, fits)) open.push_back(node);
  }
  if (is_daemon_set(cluster_, asked) || !asked.pod.affinity.empty() || asked.pod.spread.size() > 1) {
    std::vector<Nodes> singly;
    for (const size_t node : open) singly.push_back({node});
    return singly;
  }
  if (asked.pod.spread.empty()) return {open};
  return by_domain(cluster_, open, asked.pod.spread.front().term.topology_key);
}

// The most of these nodes that other pods can leave with too little of the resource for one of the workload's.
std::int64_t Room::filled(size_t workload, const Nodes& nodes, const std::string& resource) const {
  const std::int64_t wanted = amount_of(cluster_.workloads[workload].pod.requests, resource);
  std::map<size_t, std::int64_t> largest;  // Of each owner's templates.
  for (size_t other = 0; other < cluster_.workloads.size(); ++other) {
    if (std::ranges::none_of(nodes, [&](size_t node) { return reaches(other, node); })) continue;
    std::int64_t& request = largest[owner_[other]];
    request = std::max(request, amount_of(cluster_.workloads[other].pod.requests, resource));
  }
  std::int64_t on_each = 0;
  std::int64_t to_place = 0;
  for (const auto& [owner, request] : largest) {
    std::int64_t& total = is_daemon_set(cluster_, cluster_.workloads[owner]) ? on_each : to_place;
    total = plus_pods(total, std::max<std::int64_t>(lasting_[owner] - (owner == owner_[workload] ? 1 : 0), 0), request);
  }
  std::vector<std::int64_t> to_fill;
  for (const size_t node : nodes) {
    const std::int64_t room = on(node, resource);
    if (room != kPlenty) to_fill.push_back(std::max<std::int64_t>(room - on_each - wanted + 1, 0));
  }
  std::ranges::sort(to_fill);
  std::int64_t count = 0;
  for (; count < std::ssize(to_fill) && to_fill[count] <= to_place; ++count) to_place -= to_fill[count];
  return count;
}

// The most of these nodes that anti-affinity and host ports can close to one of the workload's pods.
std::int64_t Room::barred(size_t workload, const Nodes& nodes) const {
  std::map<std::string, std::set<size_t>> rivals;
  for (size_t other = 0; other < cluster_.workloads.size(); ++other) {
    for (const std::string& key : keys_kept_apart(cluster_.workloads[workload], cluster_.workloads[other])) {
      rivals[key].insert(owner_[other]);
    }
  }
  std::int64_t count = 0;
  for (const auto& [key, owners] : rivals) {
    std::int64_t pods = 0;
    for (const size_t owner : owners) {
      if (owner == owner_[workload]) {
        pods += std::max<std::int64_t>(lasting_[owner] - 1, 0);
      } else {
        pods += is_daemon_set(cluster_, cluster_.workloads[owner]) ? std::ssize(nodes) : lasting_[owner];
      }
    }
    std::vector<Nodes> domains = by_domain(cluster_, nodes, key);
    std::ranges::sort(domains, std::greater(), &Nodes::size);
    for (std::int64_t i = 0; i < std::min(pods, std::ssize(domains)); ++i) count += std::ssize(domains[i]);
  }
  return count;
}

}  // namespace kr::kube
