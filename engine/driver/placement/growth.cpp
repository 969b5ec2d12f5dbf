#include "driver/placement/growth.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

namespace kr::placement {
namespace {

using Amount = __int128;  // Amounts of memory times counts of pods can pass 2^63.

Int weight_in(const Tally& tally, const Crowd& crowd) {
  Int heaviest = 0;
  for (const size_t workload : crowd.workloads) heaviest = std::max(heaviest, tally.weights[workload]);
  return heaviest;
}

// One kind of added node, as the pod of a question finds it.
class NewNode {
 public:
  NewNode(const Question& question, size_t node) : question_(question), node_(node) {}

  [[nodiscard]] bool lacks_the_label(const Tally& tally) const { return tally.domain(node_) == kNoDomain; }
  [[nodiscard]] bool is_own_domain(const Tally& tally) const { return tally.domains->own.contains(node_); }

  [[nodiscard]] bool refuses_it_when_empty() const {
    return std::ranges::any_of(question_.tallies, [&](const Tally& tally) {
      return lacks_the_label(tally) ? tally.demand != Tally::Demand::AtMost
                                    : tally.demand != Tally::Demand::AtLeastOne && tally.bounds[node_] < 0;
    });
  }

  // Of so many such nodes, how many the pods that come can shut it out of by the tallies that look at one node alone.
  // Nothing if that may be all of them.
  [[nodiscard]] std::optional<Amount> most_shut(const std::vector<bool>& reliable) const {
    Amount shut = 0;
    for (const Tally& tally : question_.tallies) {
      if (tally.demand == Tally::Demand::AtLeastOne) {
        if (!is_met_by_a_daemon(tally, reliable)) return {};
      } else if (is_own_domain(tally)) {
        if (room_left(tally) < 0) return {};
        shut += weight_that_can_come(tally) / (room_left(tally) + 1);
      }
    }
    return shut;
  }

  // Whether no pods that it can have when it is chosen for removal fail this tally.
  [[nodiscard]] bool stays_open(const Tally& tally) const {
    return std::ranges::any_of(question_.tallies, [&](const Tally& cap) {
      return is_own_domain(cap) &&
             std::min(heaviest_within(tally, cap), weight_that_can_come(tally)) <= room_left(tally);
    });
  }

 private:
  [[nodiscard]] bool is_met_by_a_daemon(const Tally& tally, const std::vector<bool>& reliable) const {
    for (size_t crowd = 0; crowd < reliable.size() && !lacks_the_label(tally); ++crowd) {
      if (reliable[crowd] && question_.crowds[crowd].reach[node_] && weight_in(tally, question_.crowds[crowd]) > 0)
        return true;
    }
    return false;
  }

  // Beside the pods of its DaemonSets.
  [[nodiscard]] Amount room_left(const Tally& tally) const {
    Amount room = tally.bounds[node_];
    for (const Crowd& crowd : question_.crowds) {
      if (crowd.is_daemon && crowd.reach[node_]) room -= Amount{weight_in(tally, crowd)} * crowd.most_on_a_node;
    }
    return room;
  }

  [[nodiscard]] bool can_come(const Crowd& crowd) const { return !crowd.is_daemon && crowd.reach[node_]; }
  [[nodiscard]] Int pods_beside_its_own(const Crowd& crowd, Int pods) const {
    return &crowd == &question_.crowds[question_.crowd] ? pods - 1 : pods;
  }

  // A node is chosen for removal only while no pod is terminating, so those that are do not count.
  [[nodiscard]] Amount weight_that_can_come(const Tally& tally) const {
    const Closures& closures = question_.closures;
    Amount weight = 0;
    std::vector<Amount> on_node(closures.besides.size());
    for (const Crowd& crowd : question_.crowds) {
      const Amount each = can_come(crowd) ? weight_in(tally, crowd) : 0;
      if (each == 0) continue;
      weight += each * pods_beside_its_own(crowd, crowd.most - std::ssize(crowd.fixtures));
      for (const Crowd::Fixture& pod : crowd.fixtures)
        (closures.besides[pod.node] ? weight : on_node[pod.node]) += each;
    }
    const auto struck = on_node.begin() + std::min<Int>(closures.most, std::ssize(on_node));
    std::ranges::nth_element(on_node, struck, std::greater());
    return std::max<Amount>(std::accumulate(on_node.begin(), struck, weight), 0);
  }

  // A knapsack that may take part of a pod.
  [[nodiscard]] Amount heaviest_within(const Tally& tally, const Tally& cap) const {
    struct Lot {
      Amount gain;
      Amount cost;
      Int pods;
    };
    std::vector<Lot> lots;
    for (const Crowd& crowd : question_.crowds) {
      const Int pods = can_come(crowd) ? std::min(pods_beside_its_own(crowd, crowd.movers), crowd.most_on_a_node) : 0;
      for (const size_t workload : crowd.workloads) {
        if (pods > 0 && tally.weights[workload] > 0)
          lots.push_back({tally.weights[workload], cap.weights[workload], pods});
      }
    }
    std::ranges::sort(lots, [](const Lot& a, const Lot& b) { return a.gain * b.cost > b.gain * a.cost; });
    Amount left = cap.when_removed.at(node_);
    Amount weight = 0;
    for (const Lot& lot : lots) {
      if (lot.cost * lot.pods > left)
        return weight + lot.gain * std::max<Amount>(left, 0) / std::max<Amount>(lot.cost, 1);
      weight += lot.gain * lot.pods;
      left -= lot.cost * lot.pods;
    }
    return weight;
  }

  const Question& question_;
  size_t node_;
};

// The emptiest domain always meets a Balance, and a pod can close only one domain to an AtMost.
bool has_a_domain_among(const Question& question, const Tally& tally, const std::vector<size_t>& nodes) {
  std::set<int> domains;
  for (const size_t node : nodes) domains.insert(tally.domain(node));
  if (tally.demand == Tally::Demand::AtMost) {
    Amount rivals = -tally.weights[question.workload];
    for (const Crowd& crowd : question.crowds)
      rivals +=
          Amount{weight_in(tally, crowd)} * (crowd.most + (question.closures.has_strikes() ? crowd.left_behind : 0));
    return domains.contains(kNoDomain) || rivals < std::ssize(domains);
  }
  for (size_t node = 0; node < tally.counted.size(); ++node) {
    if (tally.counted[node] && !domains.contains(tally.domain(node))) return false;
  }
  return std::ssize(domains) >= tally.min_domains &&
         std::ranges::all_of(nodes, [&](size_t node) { return tally.counted[node]; });
}

template <class Test>
bool weighs_only(const Question& question, const Tally& tally, const Test& is_allowed) {
  return std::ranges::all_of(question.crowds,
                             [&](const Crowd& crowd) { return weight_in(tally, crowd) == 0 || is_allowed(crowd); });
}

// The remover and the scheduler then agree on which domains there are, whichever node is going.
bool has_lasting_domains(const Question& question, const Tally& balance) {
  std::map<int, Int> lasting;
  for (size_t node = 0; node < balance.counted.size(); ++node) {
    if (balance.counted[node]) lasting[balance.domain(node)] += question.closures.is_free_to_close(node) ? 0 : 1;
  }
  return std::ranges::all_of(lasting, [&](const auto& domain) { return domain.second > question.closures.most; });
}

// The remover tries each pod alone, and counts how many of one workload a node has room for.
bool keeps_to_its_word(const Question& question, const Tally& tally, size_t node) {
  const NewNode added(question, node);
  const Crowd& own = question.crowds[question.crowd];
  const bool has_no_rival = weighs_only(
      question, tally, [&](const Crowd& crowd) { return &crowd == &own || (!crowd.is_daemon && crowd.movers == 0); });
  switch (tally.demand) {
    case Tally::Demand::AtLeastOne:
      return added.is_own_domain(tally) && weighs_only(question, tally, std::mem_fn(&Crowd::is_daemon));
    case Tally::Demand::Balance:
      return has_no_rival && own.has_one_mover_on_a_node() && has_lasting_domains(question, tally);
    default:
      if (added.lacks_the_label(tally)) return true;
      const bool is_counted = own.has_one_mover_on_a_node() || (tally.is_kept_by_all && own.workloads.size() == 1);
      return added.is_own_domain(tally) && ((has_no_rival && is_counted) || added.stays_open(tally));
  }
}

}  // namespace

bool is_beyond_help(const Question& question, const std::vector<Supply>& supplies) {
  return std::ranges::all_of(
      supplies, [&](const Supply& supply) { return NewNode(question, supply.node).refuses_it_when_empty(); });
}

bool is_sure_of_a_new_node(const Question& question, const std::vector<Supply>& supplies,
                           const std::vector<bool>& reliable) {
  std::vector<size_t> ample;
  for (const auto [node, most] : supplies) {
    const NewNode added(question, node);
    const std::optional<Amount> shut = added.refuses_it_when_empty() ? std::nullopt : added.most_shut(reliable);
    if (shut && *shut + question.closures.most < most) ample.push_back(node);
  }
  const Tally* widest = nullptr;
  for (const Tally& tally : question.tallies) {
    const auto is_own = [&](size_t node) { return tally.domains->own.contains(node); };
    if (tally.demand == Tally::Demand::AtLeastOne || std::ranges::all_of(ample, is_own)) continue;
    if (widest != nullptr) return false;
    widest = &tally;
  }
  return !ample.empty() && (widest == nullptr || has_a_domain_among(question, *widest, ample));
}

bool keeps_the_place_found(const Question& question) {
  for (size_t node = 0; node < question.admitting.size(); ++node) {
    if (!question.closures.turnover.adds(node) || !question.admitting[node] ||
        NewNode(question, node).refuses_it_when_empty())
      continue;
    const auto is_sound = [&](const Tally& tally) { return keeps_to_its_word(question, tally, node); };
    if (!std::ranges::all_of(question.tallies, is_sound)) return false;
  }
  return true;
}

}  // namespace kr::placement
