// Each tally can shut the pod out of only so many nodes, even if all the pods that can move work on that tally alone.
// If these numbers and the closures together come to fewer than the nodes that are open to it now, one stays open.
#include "driver/placement/sums.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

namespace kr::placement {
namespace {

using Demand = Tally::Demand;
using Nodes = std::vector<size_t>;

// Amounts of memory times counts of pods can pass 2^63.
using Wide = __int128;

Int heaviest_in(const Flock& flock, size_t tally) {
  Int heaviest = 0;
  for (const Flock::Kind& kind : flock.kinds) heaviest = std::max(heaviest, kind.weights[tally]);
  return heaviest;
}

Int saturated(Wide amount) { return static_cast<Int>(std::min<Wide>(amount, Wide{1} << 62)); }

class Sums {
 public:
  explicit Sums(const Scene& scene) : scene_(scene), question_(scene.question), tallies_(question_.tallies) {
    for (size_t tally = 0; tally < tallies_.size(); ++tally) {
      in_domain_.emplace_back(scene.nodes);
      for (size_t node = 0; node < scene.nodes; ++node) {
        const int domain = tallies_[tally].domain(node);
        if (domain != kNoDomain) in_domain_[tally][domain] += scene.fixed[tally][node];
      }
    }
  }

  bool settle() {
    if (std::ranges::count(tallies_, Demand::AtLeastOne, &Tally::demand) > 0) return false;
    if (question_.needs_every_node) return has_every_node();
    if (keeps_a_node(open_nodes({}), {})) return true;
    for (size_t tally = 0; tally < tallies_.size(); ++tally) {
      if (tallies_[tally].demand == Demand::Balance && keeps_a_node_in_each_domain(tally)) return true;
    }
    return false;
  }

 private:
  // How much more weight the node's domain must get to shut the pod out. A Balance is no stricter than an AtMost with
  // the same bound, since no domain has fewer than no pods.
  [[nodiscard]] std::optional<Int> shortfall(size_t tally, size_t node) const {
    const int domain = tallies_[tally].domain(node);
    if (domain == kNoDomain) return tallies_[tally].demand == Demand::Balance ? std::optional<Int>(0) : std::nullopt;
    return tallies_[tally].bounds[node] + 1 - in_domain_[tally][domain];
  }

  [[nodiscard]] Nodes open_nodes(std::optional<size_t> except_for) const {
    Nodes open;
    for (size_t node = 0; node < scene_.nodes; ++node) {
      bool passes = question_.admitting[node] && !question_.closures.is_free_to_close(node);
      for (size_t tally = 0; passes && tally < tallies_.size(); ++tally)
        passes = tally == except_for || shortfall(tally, node).value_or(1) > 0;
      if (passes) open.push_back(node);
    }
    return open;
  }

  // What the pods that can move weigh together, if each of a flock weighs this. Those that are left behind, and those
  // on further nodes than the scene has, count only `anywhere`.
  template <class Weight>
  [[nodiscard]] Int movable(Weight weight_of, bool anywhere) const {
    Wide total = 0;
    std::vector<Wide> on_node(scene_.nodes);
    for (const Flock& flock : scene_.flocks) {
      const Wide weight = weight_of(flock);
      Wide room = 0;
      for (size_t node = 0; node < scene_.nodes; ++node) room += flock.room(node);
      const Wide free = std::max<Int>(flock.free, 0);
      total += weight * (anywhere ? free + flock.left_behind : std::min(free, room));
      for (size_t node = 0; node < scene_.nodes; ++node)
        (question_.closures.is_free_to_close(node) ? total : on_node[node]) += weight * flock.fixtures[node];
    }
    const auto closed = on_node.begin() + std::min<Int>(question_.closures.most, std::ssize(on_node));
    std::ranges::nth_element(on_node, closed, std::greater());
    return saturated(std::accumulate(on_node.begin(), closed, total));
  }

  [[nodiscard]] bool is_local(size_t tally) const { return tallies_[tally].domains->are_nodes; }

  // Pods that add to the one tally also use up another that every pod keeps to, as memory takes CPU with it.
  [[nodiscard]] bool is_out_of_reach(size_t tally, size_t node, Int needed) const {
    for (size_t other = 0; other < tallies_.size(); ++other) {
      if (other == tally || !tallies_[other].is_kept_by_all) continue;
      const Wide room = shortfall(other, node).value_or(0) - 1 + tallies_[other].weights[question_.workload];
      const auto falls_short = [&](const Flock::Kind& kind) {
        return kind.weights[tally] == 0 || room * kind.weights[tally] < Wide{needed} * kind.weights[other];
      };
      if (std::ranges::all_of(scene_.flocks,
                              [&](const Flock& flock) { return std::ranges::all_of(flock.kinds, falls_short); }))
        return true;
    }
    return false;
  }

  [[nodiscard]] Int most_shut_by(size_t tally, const Nodes& nodes) const {
    const bool local = is_local(tally);
    Int grain = 0;
    for (const Flock& flock : scene_.flocks) {
      for (const Flock::Kind& kind : flock.kinds) grain = std::gcd(grain, kind.weights[tally]);
    }
    if (grain == 0) return 0;
    struct Domain {
      Int needed = INT64_MAX;
      Int nodes = 0;
    };
    std::map<int, Domain> domains;
    for (const size_t node : nodes) {
      const std::optional<Int> needed = shortfall(tally, node);
      if (!needed || (local && (scene_.fixed[tally][node] + *needed > heaviest_load(scene_, tally, node) ||
                                is_out_of_reach(tally, node, *needed))))
        continue;
      Domain& domain = domains[tallies_[tally].domain(node)];
      domain.needed = std::min(domain.needed, (*needed + grain - 1) / grain * grain);
      ++domain.nodes;
    }
    // As if the cheapest domains were also the largest.
    std::vector<Int> costs;
    std::vector<Int> gains;
    for (const auto& [first, domain] : domains) {
      costs.push_back(domain.needed);
      gains.push_back(domain.nodes);
    }
    std::ranges::sort(costs);
    std::ranges::sort(gains, std::greater());
    Int left = movable([&](const Flock& flock) { return heaviest_in(flock, tally); }, !local);
    Int shut = 0;
    for (size_t i = 0; i < costs.size() && costs[i] <= left; left -= costs[i++]) shut += gains[i];
    return shut;
  }

  [[nodiscard]] bool keeps_a_node(const Nodes& nodes, std::optional<size_t> except_for) const {
    const Int spare = std::ssize(nodes) - 1 - question_.closures.most;
    if (spare < 0) return false;
    const Int movers = movable([](const Flock& /*flock*/) { return 1; }, false);
    Int shut_locally = 0;
    Int shut_widely = 0;
    for (size_t tally = 0; tally < tallies_.size(); ++tally) {
      if (tally != except_for) (is_local(tally) ? shut_locally : shut_widely) += most_shut_by(tally, nodes);
    }
    return std::min(shut_locally, movers) + shut_widely <= spare;
  }

  // The domain that has fewest pods always meets the Balance.
  [[nodiscard]] bool keeps_a_node_in_each_domain(size_t tally) const {
    const Tally& balance = tallies_[tally];
    std::map<int, Nodes> domains;
    for (size_t node = 0; node < scene_.nodes; ++node) {
      if (balance.counted[node]) domains[balance.domain(node)];
    }
    for (const size_t node : open_nodes(tally)) {
      if (balance.counted[node] && balance.bounds[node] >= 0) domains[balance.domain(node)].push_back(node);
    }
    return std::ssize(domains) >= std::max<Int>(balance.min_domains, 1) && !domains.contains(kNoDomain) &&
           std::ranges::all_of(domains, [&](const auto& domain) { return keeps_a_node(domain.second, tally); });
  }

  [[nodiscard]] bool has_every_node() const {
    for (size_t tally = 0; tally < tallies_.size(); ++tally) {
      if (!tallies_[tally].is_local_limit()) return false;
      for (size_t node = 0; node < scene_.nodes; ++node) {
        if (question_.admitting[node] && heaviest_load(scene_, tally, node) > tallies_[tally].bounds[node])
          return false;
      }
    }
    return true;
  }

  const Scene& scene_;
  const Question& question_;
  const std::vector<Tally>& tallies_;
  std::vector<std::vector<Int>> in_domain_;  // By tally and domain.
};

}  // namespace

Int heaviest_load(const Scene& scene, size_t tally, size_t node) {
  Wide load = scene.fixed[tally][node];
  for (const Flock& flock : scene.flocks) {
    const Int displaced = scene.has_closures ? flock.all_fixtures - flock.fixtures[node] : 0;
    const Int own = flock.has_the_pod && scene.question.needs_every_node ? 1 : 0;
    const Int come = std::min(flock.free + displaced, flock.room(node) - flock.fixtures[node] - own);
    const Int left = scene.may_close(node) && flock.room(node) > 0 ? flock.left_behind : 0;
    load += Wide{heaviest_in(flock, tally)} * (std::max<Int>(come, 0) + left);
  }
  return saturated(load);
}

std::optional<Placement> overflow_from_a_zone(const Scene& scene) {
  const Question& question = scene.question;
  const NodeSet& lost = question.closures.besides;
  const auto is_lost = [&](const Crowd::Fixture& pod) { return lost[pod.node]; };
  if (question.needs_every_node || question.closures.turnover.grows || std::ranges::count(lost, true) < 2 ||
      std::ranges::none_of(question.crowds[question.crowd].fixtures, is_lost))
    return {};
  for (size_t index = 0; index < question.tallies.size(); ++index) {
    const Tally& tally = question.tallies[index];
    if (!tally.is_kept_by_all) continue;
    Placement placement;
    Wide excess = 0;
    for (size_t node = 0; node < scene.nodes; ++node) {
      if (lost[node]) placement.closed.push_back(node);
      if (!lost[node]) excess += scene.fixed[index][node] - tally.bounds[node] - tally.weights[question.workload];
    }
    for (const Crowd& crowd : question.crowds) {
      for (const Crowd::Fixture& pod : crowd.fixtures)
        excess += !crowd.is_daemon && is_lost(pod) ? tally.weights[pod.workload] : 0;
    }
    if (excess > 0) return placement;
  }
  return {};
}

bool is_sure_of_a_node(const Scene& scene) { return Sums(scene).settle(); }

}  // namespace kr::placement
