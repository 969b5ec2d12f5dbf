#include "search/temporal/liveness.hpp"

#include "search/temporal/loop.hpp"
#include "search/temporal/product.hpp"

namespace kr::temporal {

using core::Claim;

// Layer 0 has every run, and its loops count if they arouse the wait themselves. Layer 1 has the runs in which an
// earlier wait is still on.
class LassoSearch {
 public:
  LassoSearch(const Liveness& liveness, const search::Tracking& tracking)
      : of_(liveness),
        states_(liveness.states_),
        parts_(liveness.parts_),
        useful_(liveness.useful_),
        product_(states_, tracking) {}

  std::optional<core::Run> run() {
    // A large zone graph is looked at before it is complete, at the risk of a longer way in.
    size_t next_look = 1 << 16;
    for (NodeId state = 0; state < states_.initial().size(); ++state) {
      if (useful_[0][state]) add(product_.start(state, 0));
      if (useful_[1][state] && (of_.waits_.arousing[state] || of_.claim_ == Claim::Eventually))
        add(product_.start(state, 1));
    }
    for (NodeId node = 0; node < product_.size(); ++node) {
      const Product::Node& here = product_[node];
      if (product_.untimed() && of_.may_loop(here.state, here.layer)) {
        const NodeSet* wanted = here.layer == 0 ? &of_.waits_.arousing : nullptr;
        return lasso(node, fair_loop(states_, states_.enablings(), of_.fair_, parts_, here.state, wanted));
      }
      expand(node);
      if (product_.untimed() || (node + 1 < product_.size() && node < next_look)) continue;
      if (std::optional<core::Run> found = timed_lasso()) return found;
      next_look *= 2;
    }
    return {};
  }

 private:
  // Only a node that could be on a loop needs to be kept exactly, and is returned.
  NodeId add(const Product::Node& node) {
    if (of_.may_loop(node.state, node.layer)) return product_.add_exactly(node);
    product_.add_unless_covered(node);
    return kNoNode;
  }

  void expand(NodeId node) {
    const Product::Node here = product_[node];
    for (const Edge& edge : states_.out(here.state)) {
      for (std::uint32_t layer = here.layer; layer < 2; ++layer) {
        if (!useful_.at(layer)[edge.target] || (layer != here.layer && !of_.waits_.arousing[edge.target])) continue;
        const bool same_part = layer == here.layer && parts_.of_node[here.state] == parts_.of_node[edge.target];
        for (const Product::Node& next : product_.follow(node, edge, layer)) {
          const NodeId target = add(next);
          if (target != kNoNode && same_part) timed_.edges.push_back({target, edge.action, edge.marked});
        }
      }
    }
    timed_.first_edge.push_back(timed_.edges.size());
  }

  std::optional<core::Run> timed_lasso() {
    NodeSet region(product_.size());
    NodeSet wanted(product_.size());
    timed_.enabling.clear();
    for (NodeId node = 0; node < product_.size(); ++node) {
      const Product::Node& here = product_[node];
      timed_.enabling.push_back(states_.enabling[here.state]);
      region[node] = of_.may_loop(here.state, here.layer);
      wanted[node] = here.layer == 1 || of_.waits_.arousing[here.state];
    }
    const Parts parts = fair_parts(timed_, Tally(states_.enablings(), of_.fair_), region, wanted, states_.budget());
    for (NodeId node = 0; node < product_.size(); ++node) {
      if (parts.wanted[parts.of_node[node]])
        return lasso(node, fair_loop(timed_, states_.enablings(), of_.fair_, parts, node, &wanted));
    }
    return {};
  }

  [[nodiscard]] core::Run lasso(NodeId entry, const Walk& loop) const {
    core::Run run = product_.run_to(entry);
    run.loop_start = run.actions.size();
    for (const Edge& edge : loop) run.actions.push_back(edge.action);
    return run;
  }

  const Liveness& of_;
  const StateGraph& states_;
  const Parts& parts_;
  const std::array<NodeSet, 2>& useful_;
  Product product_;
  Graph timed_;  // Of the product's nodes, with only the edges that could be on a loop.
};

WaitingStates::WaitingStates(const StateGraph& states, Claim claim, NodeSet awaited, const NodeSet& premise)
    : unmet(std::move(awaited)), arousing(states.size()), waiting(states.size()) {
  unmet.flip();
  const bool from_start = claim == Claim::Eventually;
  for (NodeId state = 0; state < states.size(); ++state) {
    arousing[state] = !from_start && unmet[state] && premise[state];
    waiting[state] = from_start ? unmet[state] && state < states.initial().size() : arousing[state];
  }
  spread_forward(states, waiting, unmet);
}

NodeSet WaitingStates::hopeless(const StateGraph& states) const {
  NodeSet nodes(states.size());
  for (NodeId state = 0; state < states.size(); ++state) nodes[state] = !unmet[state] || !states.assuming[state];
  spread_backward(states, nodes, waiting);
  for (NodeId state = 0; state < states.size(); ++state) nodes[state] = waiting[state] && !nodes[state];
  return nodes;
}

Liveness::Liveness(const StateGraph& states, Claim claim, bool always_triggered, NodeSet awaited,
                   const NodeSet& premise)
    : states_(states),
      claim_(claim),
      always_triggered_(always_triggered),
      fair_(claim != Claim::Deadline),
      waits_(states, claim, std::move(awaited), premise) {
  const bool anywhere = claim == Claim::EventuallyAlways;
  NodeSet region = states.assuming;
  for (NodeId state = 0; state < states.size() && !anywhere; ++state)
    region[state] = region[state] && waits_.waiting[state];
  parts_ = fair_parts(states, Tally(states.enablings(), fair_), region, waits_.arousing, states.budget());
  if (has_loops()) find_useful_states();
}

bool Liveness::has_loops() const {
  return claim_ == Claim::EventuallyAlways ? std::ranges::count(parts_.wanted, true) != 0 : parts_.wanted.size() != 1;
}

bool Liveness::may_loop(NodeId state, std::uint32_t layer) const {
  return layer == 0 ? parts_.wanted[parts_.of_node[state]] : parts_.of_node[state] != 0;
}

void Liveness::find_useful_states() {
  const bool from_start = claim_ == Claim::Eventually;
  const bool remembers = claim_ != Claim::EventuallyAlways && (from_start || !always_triggered_);
  for (std::uint32_t layer = 0; layer < 2; ++layer) {
    useful_.at(layer).resize(states_.size());
    for (NodeId state = 0; state < states_.size(); ++state)
      useful_.at(layer)[state] = (layer == 0 || remembers) && may_loop(state, layer);
  }
  if (remembers) spread_backward(states_, useful_[1], waits_.waiting);
  if (from_start) return;
  for (NodeId state = 0; state < states_.size(); ++state) {
    if (useful_[1][state] && waits_.arousing[state]) useful_[0][state] = true;
  }
  spread_backward(states_, useful_[0], NodeSet(states_.size(), true));
}

std::optional<core::Run> Liveness::find_lasso(const search::Tracking& tracking) const {
  if (!has_loops()) return {};
  return LassoSearch(*this, tracking).run();
}

std::optional<core::Run> Liveness::find_wait_in(const NodeSet& region, const search::Tracking& tracking) const {
  if (std::ranges::count(region, true) == 0) return {};
  Product product(states_, tracking);
  const NodeId found = product.explore_waits(
      claim_ == Claim::Eventually,
      [&](NodeId state, bool waited) { return (waited ? waits_.unmet : waits_.arousing)[state]; },
      [&](NodeId node) { return region[product[node].state]; });
  if (found == kNoNode) return {};
  return product.run_to(found);
}

}  // namespace kr::temporal
