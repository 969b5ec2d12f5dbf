#include "driver/slices/homes.hpp"

#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/objects/storage/sites.hpp"

namespace kr::slices {
namespace {

using placement::Crowd;
using placement::Int;
using placement::NodeSet;
using placement::Question;

NodeSet common(NodeSet nodes, const NodeSet& others) {
  for (size_t node = 0; node < nodes.size(); ++node) nodes[node] = nodes[node] && others[node];
  return nodes;
}

bool is_empty(const NodeSet& nodes) { return std::ranges::count(nodes, true) == 0; }

// Where the pod would fit if it were alone.
NodeSet usable_nodes(const Question& question) {
  NodeSet usable = question.admitting;
  for (const placement::Tally& tally : question.tallies) {
    for (size_t node = 0; node < usable.size() && tally.is_local_limit(); ++node)
      usable[node] = usable[node] && tally.bounds[node] >= 0;
  }
  return usable;
}

// The pods of a StatefulSet that have their volumes in one place.
Crowd part_of(Crowd crowd, const NodeSet& home, Int pods) {
  std::erase_if(crowd.fixtures, [&](const Crowd::Fixture& place) { return !home[place.node]; });
  crowd.reach = common(crowd.reach, home);
  crowd.reaches_all = false;
  crowd.fewest = crowd.fewest >= crowd.most ? pods : 0;
  for (Int* most : {&crowd.most, &crowd.most_of_a_workload, &crowd.most_on_a_node, &crowd.movers})
    *most = std::min(*most, pods);
  crowd.left_behind = std::min(crowd.left_behind, pods - crowd.most);
  return crowd;
}

// All the pods that can be in the domain of a node that admits the pod would be within the bound.
bool cannot_fail(const placement::Tally& tally, const Question& question) {
  if (tally.demand != placement::Tally::Demand::Balance) return false;
  std::map<int, Int> bounds;
  for (size_t node = 0; node < question.admitting.size(); ++node) {
    if (question.admitting[node]) bounds[tally.domain(node)] = tally.bounds[node];
  }
  return !bounds.contains(placement::kNoDomain) && std::ranges::all_of(bounds, [&](const auto& domain) {
    Int weight = -tally.weights[question.workload];
    for (const Crowd& crowd : question.crowds) {
      const bool is_counted =
          std::ranges::any_of(crowd.workloads, [&](size_t each) { return tally.weights[each] > 0; });
      bool can_be_there = false;
      for (size_t node = 0; node < crowd.reach.size() && is_counted; ++node)
        can_be_there = can_be_there || (crowd.reach[node] && tally.domain(node) == domain.first);
      if (can_be_there) weight += crowd.most + crowd.left_behind;
    }
    return weight <= domain.second;
  });
}

}  // namespace

Homes::Homes(const kube::Cluster& cluster) : cluster_(cluster), users_(cluster.claims.size()) {
  for (const kube::Site& site : cluster.sites) {
    NodeSet& nodes = sites_.emplace_back();
    for (const kube::Node& node : cluster.nodes) nodes.push_back(is_within(site, node));
  }
  for (size_t index = 0; index < cluster.workloads.size() && !users_.empty(); ++index) {
    const kube::Workload& workload = cluster.workloads[index];
    for (const size_t claim : all_claims_of(workload))
      users_[claim] += std::ranges::count(workload.claims, claim) > 0 ? slot_count(cluster, index) : 1;
  }
}

bool Homes::confine(size_t workload) const {
  return std::ranges::any_of(all_claims_of(cluster_.workloads[workload]), [&](size_t claim) {
    return places_for(claim, false) != Sets{NodeSet(cluster_.nodes.size(), true)};
  });
}

bool Homes::may_be_awaited(size_t workload) const {
  return std::ranges::any_of(all_claims_of(cluster_.workloads[workload]), [&](size_t index) {
    const kube::Claim& claim = cluster_.claims[index];
    return !claim.waits_for_pod && (!claim.site || claim.may_be_made_again());
  });
}

// The other claims can take all the volumes that would suit it.
bool Homes::may_go_without(const kube::Claim& claim) const {
  const auto is_single = [&](size_t site) { return cluster_.sites[site].is_single; };
  if ((claim.site && !claim.may_be_made_again()) || !std::ranges::all_of(claim.options, is_single)) return false;
  size_t wanted = 0;
  for (const kube::Claim& other : cluster_.claims) {
    if (std::ranges::none_of(other.options, [&](size_t site) { return claim.options.contains(site); })) continue;
    if (other.may_be_made_again()) return true;
    ++wanted;
  }
  return claim.options.empty() || wanted > claim.options.size();
}

// A volume that is made for the one pod that ever has it is wherever that pod goes.
Homes::Sets Homes::places_for(size_t index, bool is_placed_once) const {
  const kube::Claim& claim = cluster_.claims[index];
  const bool follows_its_pod = is_placed_once && users_[index] == 1 && claim.waits_for_pod;
  Sets places;
  NodeSet anywhere(cluster_.nodes.size());
  if (claim.site) places.insert(sites_[*claim.site]);
  for (const size_t site : claim.options) {
    if (follows_its_pod && !cluster_.sites[site].is_single) {
      placement::add_to(anywhere, sites_[site]);
    } else {
      places.insert(sites_[site]);
    }
  }
  if (!is_empty(anywhere) || may_go_without(claim)) places.insert(anywhere);
  return places;
}

// The scheduler binds a claim that waits for it only where the pod can go, unless another pod has been first.
Homes::Sets Homes::homes_of(const std::vector<size_t>& claims, const NodeSet& usable, bool is_placed_once) const {
  const auto is_chosen_for_it = [&](size_t index) {
    const kube::Claim& claim = cluster_.claims[index];
    const auto is_single = [&](size_t site) { return cluster_.sites[site].is_single; };
    return claim.waits_for_pod && !claim.site && claim.ordinal && !claim.options.empty() &&
           std::ranges::none_of(claim.options, is_single);
  };
  std::vector<size_t> in_order = claims;
  std::stable_partition(in_order.begin(), in_order.end(), std::not_fn(is_chosen_for_it));
  Sets homes{NodeSet(usable.size(), true)};
  for (const size_t claim : in_order) {
    const Sets places = places_for(claim, is_placed_once);
    for (const NodeSet& home : std::exchange(homes, {})) {
      bool has_a_place = false;
      for (const NodeSet& place : places) {
        NodeSet both = common(home, place);
        if (is_chosen_for_it(claim) && is_empty(common(both, usable))) continue;
        homes.insert(std::move(both));
        has_a_place = true;
      }
      if (!has_a_place) homes.insert(NodeSet(usable.size()));
    }
  }
  return homes;
}

// In the order of their homes. Nothing unless each ordinal has one home, and no two homes overlap.
std::vector<Crowd> Homes::split_by_home(const Question& question,
                                        const std::map<std::int64_t, Sets>& by_ordinal) const {
  std::map<NodeSet, Int> pods;
  for (const auto& [ordinal, homes] : by_ordinal) {
    if (homes.size() != 1 || cluster_.workloads[question.workload].claims_by_ordinal.empty()) return {};
    ++pods[*homes.begin()];
  }
  const Crowd& crowd = question.crowds[question.crowd];
  std::vector<Crowd> parts;
  NodeSet covered(question.admitting.size());
  size_t fixtures = 0;
  for (const auto& [home, count] : pods) {
    if (!is_empty(common(covered, home))) return {};
    placement::add_to(covered, home);
    const Crowd& part = parts.emplace_back(part_of(crowd, home, count));
    if (std::ssize(part.fixtures) > part.most) return {};
    fixtures += part.fixtures.size();
  }
  return fixtures == crowd.fixtures.size() ? parts : std::vector<Crowd>();
}

bool Homes::all_pass(const Question& question, bool is_placed_once,
                     const std::function<bool(const Question&)>& is_safe) const {
  if (!confine(question.workload)) return is_safe(question);
  if (question.needs_every_node) return false;
  const Crowd& crowd = question.crowds[question.crowd];
  // An earlier template's pod may have been the one for which a volume was made.
  const NodeSet usable = crowd.workloads.size() == 1 ? usable_nodes(question) : crowd.reach;
  std::map<std::int64_t, Sets> by_ordinal;
  Sets all;
  for (const kube::PodSlot& slot : cluster_.pods) {
    if (std::ranges::count(crowd.workloads, slot.workload) == 0) continue;
    const Sets homes = homes_of(claims_of(cluster_.workloads[slot.workload], slot.ordinal), usable, is_placed_once);
    by_ordinal[slot.ordinal].insert(homes.begin(), homes.end());
    if (slot.workload == question.workload) all.insert(homes.begin(), homes.end());
  }
  const std::vector<Crowd> parts = split_by_home(question, by_ordinal);
  const bool is_split = parts.size() > 1 && parts.size() == all.size();
  std::vector<Crowd> crowds;
  if (is_split) {
    crowds = question.crowds;
    crowds.erase(crowds.begin() + static_cast<std::ptrdiff_t>(question.crowd));
    crowds.insert(crowds.begin(), parts.begin(), parts.end());
  }
  size_t part = 0;
  return std::ranges::all_of(all, [&](const NodeSet& home) {
    std::vector<placement::Tally> tallies;
    const NodeSet admitting = common(question.admitting, home);
    const Question at_home{question.workload,
                           is_split ? part++ : question.crowd,
                           tallies,
                           admitting,
                           false,
                           is_split ? crowds : question.crowds,
                           question.closures,
                           true};
    std::ranges::remove_copy_if(question.tallies, std::back_inserter(tallies),
                                [&](const placement::Tally& tally) { return cannot_fail(tally, at_home); });
    return is_safe(at_home);
  });
}

}  // namespace kr::slices
