// The question of placement: can the other pods be so placed that one pod finds no node? It is only arithmetic, and
// knows no filter. It allows every placement that the cluster can reach, and perhaps more.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

namespace kr::placement {

using Int = std::int64_t;
using NodeSet = std::vector<bool>;

inline void add_to(NodeSet& nodes, const NodeSet& more) {
  for (size_t node = 0; node < nodes.size(); ++node) nodes[node] = nodes[node] || more[node];
}

constexpr int kNoDomain = -1;

struct Domains {
  std::vector<int> firsts;  // Of each node, the first node of its domain.
  bool are_nodes = true;    // No two nodes share one.
  // Of the nodes that can be added, those of which every further one is a domain of its own.
  std::set<size_t> own{};
};

// As in models/slices/tallies.kr, which says what each field means.
struct Tally {
  enum class Demand { Nothing, AtMost, AtLeastOne, Balance };
  enum class Closed { Counted, Either, LeftOut };

  Demand demand{};
  std::shared_ptr<const Domains> domains{};
  std::vector<Int> weights{};  // By workload.
  std::vector<Int> bounds{};   // By node.
  bool skips_terminating = false;
  bool is_kept_by_all = false;
  bool is_checked_by_kubelet = false;
  bool excuses_the_first = false;
  NodeSet counted{};
  Closed closed{};
  Int min_domains = 0;
  // For each node that can be added: the most that its pods weigh, DaemonSets' aside, when it is chosen for removal.
  std::map<size_t, Int> when_removed{};

  [[nodiscard]] int domain(size_t node) const { return domains->firsts[node]; }
  [[nodiscard]] bool is_local_limit() const { return demand == Demand::AtMost && domains->are_nodes; }
};

// The pods of one owner, at the moments that are asked about.
struct Crowd {
  struct Fixture {
    size_t workload;
    size_t node;
  };

  std::vector<size_t> workloads;
  NodeSet reach{};
  bool reaches_all = false;
  std::vector<Fixture> fixtures{};  // They are there, unless their node is closed. Then they are as free as the rest.
  Int most = 0;                     // The fixtures and a pod that waits are among them.
  Int most_of_a_workload = 0;
  Int most_on_a_node = 0;
  Int fewest = 0;  // On nodes that are not closed.
  bool is_on_every_node = false;
  Int left_behind = 0;  // So many more can be on closed nodes.
  bool may_be_terminating = false;
  bool is_daemon = false;
  Int movers = 0;  // How many can be elsewhere than at the start, those left behind aside.

  [[nodiscard]] bool has_one_mover_on_a_node() const { return most_on_a_node <= 1 || movers <= 1; }
};

// What the autoscaler or Karpenter can do to the nodes. Without either, there are no sets.
struct Turnover {
  // It leaves so many of these nodes, or else one that it has added.
  struct Quorum {
    std::vector<size_t> nodes;
    Int size = 0;
  };

  bool grows = false;
  NodeSet removable{};  // Even if nothing strikes them. Such a node may also lose pods, and stay.
  NodeSet added{};      // Each stands for any number, none included.
  std::vector<Quorum> quorums{};

  [[nodiscard]] bool has_a_remover() const { return !removable.empty(); }
  [[nodiscard]] bool may_lack(size_t node) const { return has_a_remover() && (removable[node] || added[node]); }
  [[nodiscard]] bool adds(size_t node) const { return has_a_remover() && added[node]; }
};

// The nodes that are drained, tainted, lost, deleted or removed.
struct Closures {
  Int most = 0;
  NodeSet besides;  // These can be struck whatever the others are.
  Turnover turnover{};

  [[nodiscard]] bool has_strikes() const { return most > 0 || std::ranges::count(besides, true) > 0; }
  [[nodiscard]] bool is_free_to_close(size_t node) const { return besides[node] || turnover.may_lack(node); }
};

struct Question {
  size_t workload;
  size_t crowd;
  const std::vector<Tally>& tallies;
  const NodeSet& admitting;
  bool needs_every_node;  // It has a pod for each, closed or not, and one without room is enough.
  const std::vector<Crowd>& crowds;
  const Closures& closures;
  bool is_confined = false;  // By its volumes, of which its slice knows nothing.

  // If strikes alone leave the pod no node, its slice finds that out. But a slice has every node that may come or go.
  [[nodiscard]] bool counts_closures_alone() const {
    return (is_confined || closures.turnover.has_a_remover()) && !needs_every_node;
  }
};

struct Placement {
  struct Pods {
    std::vector<size_t> workloads;  // Of any of these.
    size_t node;
    Int count;
  };
  std::vector<size_t> closed;
  std::vector<Pods> pods;  // Other than fixtures that have stayed.
};

}  // namespace kr::placement
