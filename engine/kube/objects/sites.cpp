#include "kube/objects/sites.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/claims.hpp"
#include "kube/objects/nodes.hpp"
#include "kube/objects/pod_doubts.hpp"
#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;

class Placer {
 public:
  Placer(Cluster& cluster, Notes& notes)
      : cluster_(cluster),
        notes_(notes),
        // Made-up nodes have a zone each, for the sake of spreads. No real cluster is like that.
        has_zones_(has_given_nodes(cluster) || allowed_fault(cluster, "zone-loss") != nullptr) {}

  void place(Claim& claim) {
    if (!claim.maker) return;
    const StorageClass& maker = *claim.maker;
    const bool is_anywhere = claim.is_ephemeral || (maker.extent == Extent::Zone && !has_zones_);
    const std::vector<size_t>& sites = sites_of(is_anywhere ? Extent::Anywhere : maker.extent, maker.allowed);
    tell_of_guess(claim, sites.size() > 1);
    const auto holds_its_pod = [&](size_t site) {
      const auto node = std::ranges::find(cluster_.nodes, claim.used_on, &Node::name);
      return node != cluster_.nodes.end() && is_within(cluster_.sites[site], *node);
    };
    const auto in_use = std::ranges::find_if(sites, holds_its_pod);
    if (!claim.site && in_use != sites.end() && claim.options.empty()) claim.site = *in_use;
    if (!claim.site && claim.options.empty() && sites.size() == 1) claim.site = sites.front();
    if (claim.ordinal && !claim.waits_for_pod && sites.size() > 1) {
      claim.options.insert(sites[*claim.ordinal % sites.size()]);
      assume_once("Under volumeBindingMode Immediate, a StatefulSet's volumes go round the zones in order.", notes_);
    } else {
      claim.options.insert(sites.begin(), sites.end());
    }
    if (!claim.site && claim.options.empty())
      claim.obstacle = "is never bound, since no node is in its class's allowedTopologies";
    if (maker.extent == Extent::Node && !claim.is_ephemeral && std::ranges::any_of(cluster_.nodes, &Node::spare) &&
        !claim.site)
      doubt(claim, "its volume may be on a node that is added and removed again");
  }

  // A dump's pod shows which of the given volumes it has.
  void bind_if_in_use(Claim& claim) {
    const auto node = std::ranges::find(cluster_.nodes, claim.used_on, &Node::name);
    if (claim.site || node == cluster_.nodes.end()) return;
    const auto site = std::ranges::find_if(
        claim.options, [&](size_t each) { return is_within(cluster_.sites[each], *node) && !taken_.contains(each); });
    if (site == claim.options.end()) return;
    claim.site = *site;
    if (cluster_.sites[*site].is_single) taken_.insert(*site);
  }

  void withdraw_taken_volumes(Claim& claim) const {
    std::erase_if(claim.options, [&](size_t site) { return taken_.contains(site); });
    if (claim.site && !claim.may_be_made_again()) claim.options.clear();
  }

  void doubt_if_out_of_karpenters_reach(const Claim& claim) {
    const auto is_launched_there = [&](const Node& node) {
      return node.spare && node.pool && is_within(cluster_.sites[claim.site.value()], node);
    };
    if (!cluster_.pools.empty() && claim.site && std::ranges::none_of(cluster_.nodes, is_launched_there))
      doubt(claim, "Karpenter may launch a node where its volume is", Sway::Places);
  }

 private:
  void doubt(const Claim& claim, std::string_view what, Sway sway = Sway::Hinders) {
    Influence influence{remark_on(claim.origin, fmt::format("{}, which is not modelled", what)), {claim.origin}, sway};
    for (const Workload& workload : cluster_.workloads) {
      if (std::ranges::count(all_claims_of(workload), &claim - cluster_.claims.data()) > 0)
        influence.targets.push_back(workload.origin);
    }
    notes_.influences.push_back(std::move(influence));
  }

  void tell_of_guess(const Claim& claim, bool is_confined) {
    const StorageClass& maker = claim.maker.value();
    if (maker.guess.empty()) return;
    const char* where = !is_confined ? "any node" : maker.extent == Extent::Zone ? "the nodes of one zone" : "one node";
    std::string sentence =
        fmt::format("{} makes volumes that {} can use{}.", maker.guess, where,
                    maker.attaches && maker.extent != Extent::Anywhere ? ", one node at a time" : "");
    sentence.front() = static_cast<char>(std::toupper(sentence.front()));
    assume_once(printable(sentence), notes_);
  }

  static Site site_around(const Node& node, Extent extent) {
    if (extent == Extent::Anywhere) return {"a volume"};
    if (extent == Extent::Node)
      return {"a volume on " + node.name, {{{"metadata.name", Operator::In, {node.name}, true}}}};
    const auto* key = std::ranges::find_if(kZoneLabels, [&](const char* each) { return node.labels.contains(each); });
    if (key != kZoneLabels.end())
      return {"a volume in " + node.labels.at(*key), {{{*key, Operator::In, {node.labels.at(*key)}}}}};
    return {"a volume outside the zones",
            {{{kZoneLabels[0], Operator::DoesNotExist}, {kZoneLabels[1], Operator::DoesNotExist}}}};
  }

  const std::vector<size_t>& sites_of(Extent extent, const NodeSelector& allowed) {
    for (const Known& known : known_) {
      if (known.extent == extent && known.allowed == allowed) return known.sites;
    }
    std::map<std::string, Site> by_name;
    for (const Node& node : cluster_.nodes) {
      Site site = site_around(node, extent);
      if (has_given_nodes(cluster_)) site.nodes.alternatives = allowed.alternatives;
      const bool is_yet_to_get_a_zone = node.spare && node.pool && zone_in(node.labels).empty();
      if (is_within(site, node) && !(is_yet_to_get_a_zone && !by_name.empty())) by_name.emplace(site.name, site);
    }
    Known& known = known_.emplace_back(Known{extent, allowed});
    for (auto& [name, site] : by_name) {
      known.sites.push_back(cluster_.sites.size());
      cluster_.sites.push_back(std::move(site));
    }
    return known.sites;
  }

  struct Known {
    Extent extent;
    NodeSelector allowed;
    std::vector<size_t> sites{};
  };

  Cluster& cluster_;
  Notes& notes_;
  bool has_zones_;
  std::vector<Known> known_;
  std::set<size_t> taken_;
};

// To the scheduler a node's attachments are one more resource. It would count a volume that two pods share only once.
void limit_attachments(Cluster& cluster) {
  constexpr std::int64_t kNoLimit = 1'000'000;
  for (const auto& [driver, limits] : cluster.storage.attach_limits) {
    const std::string resource = "attachments of " + driver;
    for (Workload& workload : cluster.workloads) {
      const auto count = std::ranges::count_if(claims_of(workload, 0), [&, &driver = driver](size_t claim) {
        return cluster.claims[claim].attached_by == driver;
      });
      if (count > 0) workload.pod.requests[resource] = count;
    }
    const std::int64_t of_a_new_node =
        std::ranges::max_element(limits, {}, [](const auto& limit) { return limit.second; })->second;
    for (Node& node : cluster.nodes)
      node.allocatable[resource] = limits.contains(node.name) ? limits.at(node.name)
                                   : node.spare               ? of_a_new_node
                                                              : kNoLimit;
  }
}

// The scheduler binds such a claim, and a pod with a nodeName never meets the scheduler.
void hold_up_pinned_pods(Cluster& cluster) {
  for (Workload& workload : cluster.workloads) {
    for (const size_t index : workload.pod.node_name.empty() ? std::vector<size_t>() : all_claims_of(workload)) {
      const Claim& claim = cluster.claims[index];
      const bool is_given = claim.maker && claim.maker->guess.empty() && !claim.maker->driver.empty();
      if (!claim.site && claim.used_on.empty() && (!claim.obstacle.empty() || (is_given && claim.waits_for_pod)))
        workload.pod.start_obstacle = printable(fmt::format("its claim {} is never bound", claim.origin.name));
    }
  }
}

void keep_what_matters(Cluster& cluster) {
  std::vector<bool> is_everywhere;
  is_everywhere.reserve(cluster.sites.size());
  for (const Site& site : cluster.sites)
    is_everywhere.push_back(
        std::ranges::all_of(cluster.nodes, [&](const Node& node) { return is_within(site, node); }));
  const auto matters = [&](const Claim& claim) {
    const auto confines = [&](size_t site) { return !is_everywhere[site] || cluster.sites[site].is_single; };
    return claim.is_followed() || (claim.site ? !is_everywhere[*claim.site] : claim.options.empty()) ||
           std::ranges::any_of(claim.options, confines);
  };
  std::vector<Claim> kept;
  std::vector<std::optional<size_t>> numbers;
  for (Claim& claim : cluster.claims) {
    numbers.push_back(matters(claim) ? std::optional(kept.size()) : std::nullopt);
    if (numbers.back()) kept.push_back(std::move(claim));
  }
  cluster.claims = std::move(kept);
  if (cluster.claims.empty()) cluster.sites.clear();
  for (Workload& workload : cluster.workloads) renumber_claims(workload, [&](size_t claim) { return numbers[claim]; });
}

}  // namespace

void place_volumes(Cluster& cluster, Notes& notes) {
  if (!cluster.claims.empty()) {
    hold_up_pinned_pods(cluster);
    Placer placer(cluster, notes);
    for (Claim& claim : cluster.claims) {
      placer.place(claim);
      placer.bind_if_in_use(claim);
      placer.doubt_if_out_of_karpenters_reach(claim);
    }
    for (Claim& claim : cluster.claims) placer.withdraw_taken_volumes(claim);
    limit_attachments(cluster);
    keep_what_matters(cluster);
  }
  cluster.storage = {};
}

// Karpenter launches a node in whichever zone its pod's volume is, unless the node stands for one of a certain zone.
bool is_within(const Site& site, const Node& node) {
  if (site.nodes.selects(node.name, node.labels)) return true;
  if (!node.spare || !node.pool || !zone_in(node.labels).empty()) return false;
  NodeSelector but_for_its_zone = site.nodes;
  const auto is_of_a_zone = [](const Requirement& each) {
    return each.key.ends_with("/zone") || each.key.ends_with("/region");
  };
  std::erase_if(but_for_its_zone.always, is_of_a_zone);
  for (Term& term : but_for_its_zone.alternatives) std::erase_if(term, is_of_a_zone);
  return but_for_its_zone.selects(node.name, node.labels);
}

}  // namespace kr::kube
