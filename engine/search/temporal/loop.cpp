#include "search/temporal/loop.hpp"

#include <deque>
#include <unordered_map>

namespace kr::temporal {
namespace {

// The shortest fair loop is NP-hard to find. This goes to the nearest thing that the loop still lacks, and so on, until
// going straight home from there makes a loop that lacks nothing.
class LoopBuilder {
 public:
  LoopBuilder(const Graph& graph, const Enablings& enablings, bool fair, const Parts& parts, NodeId entry,
              const NodeSet* wanted)
      : graph_(graph),
        enablings_(enablings),
        entry_(entry),
        wanted_(wanted),
        inside_(
            [&parts](NodeId source, const Edge& edge) { return parts.of_node[source] == parts.of_node[edge.target]; }),
        of_part_(enablings, fair),
        of_loop_(enablings, fair) {
    for (NodeId node = 0; node < graph.size(); ++node) {
      if (parts.of_node[node] != parts.of_node[entry]) continue;
      of_part_.add_state(graph.enabling[node]);
      for (const Edge& edge : graph.out(node)) {
        if (inside_(node, edge)) of_part_.add_step(edge.action);
      }
    }
  }

  Walk build() {
    for (Walk out;;) {
      const NodeId here = out.empty() ? entry_ : out.back().target;
      Walk loop = out;
      if (here != entry_) extend(loop, here, [&](NodeId, const Edge& edge) { return edge.target == entry_; });
      if (!take_stock(loop)) return loop;
      extend(out, here, [&](NodeId, const Edge& edge) { return helps(edge); });
    }
  }

 private:
  void extend(Walk& walk, NodeId from, const EdgeTest& ends) const {
    std::ranges::copy(shortest_walk(graph_, from, inside_, ends), std::back_inserter(walk));
  }

  // Whether the loop lacks anything.
  bool take_stock(const Walk& loop) {
    std::vector<std::uint32_t> rows{graph_.enabling[entry_]};
    lacks_wanted_ = wanted_ != nullptr && !(*wanted_)[entry_];
    of_loop_.clear();
    for (const Edge& edge : loop) {
      rows.push_back(graph_.enabling[edge.target]);
      lacks_wanted_ = lacks_wanted_ && !is_wanted(edge);
      of_loop_.add_step(edge.action);
    }
    for (const std::uint32_t row : rows) of_loop_.add_state(row);

    // A state that is free in the whole part becomes free in the loop once its deadlines are met or called off.
    const bool has_free = std::ranges::any_of(rows, [&](std::uint32_t row) { return of_loop_.is_free(row); });
    const auto could_be = std::ranges::find_if(rows, [&](std::uint32_t row) { return of_part_.is_free(row); });
    lacks_free_ = could_be == rows.end();
    to_release_.clear();
    to_take_.clear();
    Word any = 0;
    for (size_t w = 0; w < enablings_.words(); ++w) {
      const Word blocking = has_free || lacks_free_ ? 0 : of_loop_.stuck(w) & enablings_.pressing(*could_be)[w];
      to_release_.push_back(of_loop_.starved(w) | blocking);
      to_take_.push_back(of_loop_.slighted(w) | to_release_[w]);
      any |= to_take_[w];
    }
    return lacks_wanted_ || lacks_free_ || any != 0;
  }

  [[nodiscard]] bool is_wanted(const Edge& edge) const { return edge.marked || (*wanted_)[edge.target]; }

  [[nodiscard]] bool helps(const Edge& edge) const {
    const std::uint32_t row = graph_.enabling[edge.target];
    Word released = 0;
    for (size_t w = 0; w < to_release_.size(); ++w) released |= to_release_[w] & ~enablings_.enabled(row)[w];
    return released != 0 || core::row_bit(to_take_.data(), enablings_.bit(edge.action)) ||
           (lacks_wanted_ && is_wanted(edge)) || (lacks_free_ && of_part_.is_free(row));
  }

  const Graph& graph_;
  const Enablings& enablings_;
  NodeId entry_;
  const NodeSet* wanted_;
  EdgeTest inside_;
  Tally of_part_;
  Tally of_loop_;
  bool lacks_wanted_ = false;
  bool lacks_free_ = false;
  ActionSet to_release_;  // By being taken, or disabled.
  ActionSet to_take_;
};

}  // namespace

Walk shortest_walk(const Graph& graph, NodeId from, const EdgeTest& allowed, const EdgeTest& ends) {
  std::unordered_map<NodeId, std::pair<NodeId, Edge>> arrivals{{from, {}}};
  for (std::deque<NodeId> pending{from}; !pending.empty(); pending.pop_front()) {
    const NodeId node = pending.front();
    for (const Edge& edge : graph.out(node)) {
      if (!allowed(node, edge)) continue;
      if (ends(node, edge)) {
        Walk walk{edge};
        for (NodeId at = node; at != from; at = arrivals[at].first) walk.push_back(arrivals[at].second);
        std::ranges::reverse(walk);
        return walk;
      }
      if (arrivals.try_emplace(edge.target, node, edge).second) pending.push_back(edge.target);
    }
  }
  throw InternalError("a strongly connected set of states has no loop of the kind it promised");
}

Walk fair_loop(const Graph& graph, const Enablings& enablings, bool fair, const Parts& parts, NodeId entry,
               const NodeSet* wanted) {
  return LoopBuilder(graph, enablings, fair, parts, entry, wanted).build();
}

}  // namespace kr::temporal
