#include "kube/objects/storage/sites.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/pods/pod_doubts.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/storage/claims.hpp"

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;

// A provisioner that is told of no pod takes the zones in turn, from one that the StatefulSet's name picks. It gets
// both from the claim's name, whose last two parts it takes for that name and the ordinal.
std::uint32_t turn_of(const std::string& claim_name) {
  constexpr std::uint32_t kFnvBasis = 2'166'136'261;
  constexpr std::uint32_t kFnvPrime = 16'777'619;
  const size_t dash = claim_name.rfind('-');
  const std::string stem = claim_name.substr(0, dash);
  std::uint32_t hash = kFnvBasis;
  for (const unsigned char letter : stem.substr(stem.rfind('-') + 1)) hash = (hash * kFnvPrime) ^ letter;
  return hash + static_cast<std::uint32_t>(parse_integer(claim_name.substr(dash + 1)).value_or(0));
}

class Placer {
 public:
  Placer(Cluster& cluster, Notes& notes)
      : cluster_(cluster),
        notes_(notes),
        // Made-up nodes have a zone each, for the sake of spreads. No real cluster is like that.
        has_zones_(has_given_nodes(cluster) || allowed_fault(cluster, "zone-loss") != nullptr),
        has_spares_(std::ranges::any_of(cluster.nodes, &Node::spare)) {
    for (const Node& node : cluster.nodes) nodes_.emplace(node.name, &node);
  }

  [[nodiscard]] const std::vector<ClaimDoubt>& doubts() const { return doubts_; }

  void place(Claim& claim) {
    if (!claim.maker) return;
    const StorageClass& maker = *claim.maker;
    const bool lacks_zones = maker.extent == Extent::Zone && !has_zones_;
    const std::vector<size_t>& sites =
        sites_of(claim.is_ephemeral || lacks_zones ? Extent::Anywhere : maker.extent, maker.allowed);
    tell_of_guess(claim, sites.size() > 1);
    if (lacks_zones && maker.guess.empty())
      assume_once("Volumes are not tied to the zones of made-up nodes; for that, give --nodes FILE.", notes_);
    if (!claim.site && claim.options.empty())
      claim.site = sites.size() == 1 ? sites.front() : site_in_use(claim, sites);
    if (claim.site && !claim.may_be_made_again()) return;
    const bool is_made_later = !claim.is_bound || claim.site;
    if (claim.ordinal && !claim.waits_for_pod && is_made_later && sites.size() > 1) {
      claim.options.insert(sites[turn_of(claim.origin.name) % sites.size()]);
      assume_once("Under volumeBindingMode Immediate, a StatefulSet's volumes go round the zones of these nodes.",
                  notes_);
    } else {
      claim.options.insert(sites.begin(), sites.end());
    }
    if (!is_made_later && sites.size() > 1)
      assume_once("A claim whose volume is not in the input, and which no pod has now, may be bound anywhere.", notes_);
    if (!claim.site && claim.options.empty())
      claim.obstacle = "is never bound, since no node is in its class's allowedTopologies";
    if (maker.extent == Extent::Node && !claim.is_ephemeral && has_spares_ && !claim.site)
      doubt(claim, "its volume may be on a node that is added and removed again");
  }

  // A dump's pod shows which of the given volumes it has.
  void bind_if_in_use(Claim& claim) {
    if (claim.site) return;
    claim.site = site_in_use(claim, claim.options);
    if (claim.site && cluster_.sites[*claim.site].is_single) taken_.insert(*claim.site);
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
  void doubt(const Claim& claim, const char* what, Sway sway = Sway::Hinders) {
    doubts_.push_back({static_cast<size_t>(&claim - cluster_.claims.data()), what, sway});
  }

  template <typename Sites>
  [[nodiscard]] std::optional<size_t> site_in_use(const Claim& claim, const Sites& sites) const {
    const auto node = nodes_.find(claim.used_on);
    if (node == nodes_.end()) return {};
    const auto site = std::ranges::find_if(
        sites, [&](size_t each) { return !taken_.contains(each) && is_within(cluster_.sites[each], *node->second); });
    return site == sites.end() ? std::nullopt : std::optional(*site);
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
  bool has_spares_;
  std::map<std::string, const Node*> nodes_;
  std::vector<ClaimDoubt> doubts_;
  std::vector<Known> known_;
  std::set<size_t> taken_;
};

// The scheduler counts such a volume once for all the pods of a node.
void doubt_shared_attachments(const std::string& driver, const Cluster& cluster, Notes& notes) {
  std::map<size_t, std::map<Identity, std::int64_t>> pods;
  for (const Workload& workload : cluster.workloads) {
    const App* app = app_of(cluster, workload);
    for (const size_t claim : workload.claims) {
      if (cluster.claims[claim].attached_by == driver && !cluster.claims[claim].is_ephemeral)
        pods[claim][identity_of(workload.origin)] = app != nullptr ? most_replicas(*app) : 1;
    }
  }
  std::vector<ClaimDoubt> doubts;
  for (const auto& [claim, users] : pods) {
    if (users.size() > 1 || users.begin()->second > 1)
      doubts.push_back({claim, "several pods share it under a node's limit on attachments", Sway::Places});
  }
  doubt_claims(doubts, cluster, notes);
}

bool can_reach_limit(const std::string& driver, std::int64_t limit, const Cluster& cluster) {
  std::int64_t volumes = 0;
  for (const Claim& claim : cluster.claims)
    volumes += claim.attached_by != driver ? 0 : claim.is_ephemeral ? limit + 1 : 1;
  return volumes > limit;
}

// To the scheduler a node's attachments are one more resource.
void limit_attachments(Cluster& cluster, Notes& notes) {
  constexpr std::int64_t kNoLimit = 1'000'000;
  for (const auto& [driver, limits] : cluster.storage.attach_limits) {
    const auto [least, most] = std::ranges::minmax_element(limits, {}, [](const auto& limit) { return limit.second; });
    if (!can_reach_limit(driver, least->second, cluster)) continue;
    doubt_shared_attachments(driver, cluster, notes);
    const std::string resource = "attachments of " + driver;
    for (Workload& workload : cluster.workloads) {
      const auto count = std::ranges::count_if(claims_of(workload, 0), [&, &driver = driver](size_t claim) {
        return cluster.claims[claim].attached_by == driver;
      });
      if (count > 0) workload.pod.requests[resource] = count;
    }
    for (Node& node : cluster.nodes)
      node.allocatable[resource] = limits.contains(node.name) ? limits.at(node.name)
                                   : node.spare               ? most->second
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
    doubt_claims(placer.doubts(), cluster, notes);
    limit_attachments(cluster, notes);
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
