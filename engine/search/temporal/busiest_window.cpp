// Layer k of the product has what is reachable with k marked steps since a stopwatch started at the first of them, and
// before it passes the window's end. The worst case is the last layer with anything in it.
#include "search/temporal/components.hpp"
#include "search/temporal/loop.hpp"
#include "search/temporal/product.hpp"
#include "search/temporal/worst_case.hpp"

namespace kr::temporal {
namespace {

// The loops that have a marked edge and are made of `usable` ones.
class MarkedLoops {
 public:
  MarkedLoops(const StateGraph& states, const NodeSet& region, const std::vector<bool>& usable)
      : on_one(states.size()), states_(states), components_(states, states.budget(), &usable) {
    components_.split(members(region), [&](std::span<const NodeId> component) {
      const bool marked = std::ranges::any_of(component, [&](NodeId node) {
        return std::ranges::any_of(states.out(node),
                                   [&](const Edge& edge) { return edge.marked && components_.inside(node, edge); });
      });
      for (const NodeId node : component) on_one[node] = marked;
    });
  }

  [[nodiscard]] Walk from(NodeId entry) const {
    const EdgeTest inside = [&](NodeId source, const Edge& edge) { return components_.inside(source, edge); };
    Walk loop = shortest_walk(states_, entry, inside, [](NodeId, const Edge& edge) { return edge.marked; });
    if (loop.back().target == entry) return loop;
    const EdgeTest home = [&](NodeId, const Edge& edge) { return edge.target == entry; };
    std::ranges::copy(shortest_walk(states_, loop.back().target, inside, home), std::back_inserter(loop));
    return loop;
  }

  NodeSet on_one;

 private:
  const StateGraph& states_;
  Components components_;
};

class Waits {
 public:
  explicit Waits(const StateGraph& states) : states_(states), durations_(states.problem()) {}

  std::vector<bool> edges_without(const std::vector<bool>& families) {
    std::vector<bool> usable;
    usable.reserve(states_.edges.size());
    for (NodeId node = 0; node < states_.size(); ++node) {
      for (const Edge& edge : states_.out(node)) usable.push_back(!families[family(edge)] || before(node, edge) == 0);
    }
    return usable;
  }

  // Outside `region`, loops that truly take no time are dealt with otherwise.
  void track_one_on_each_loop(const NodeSet& region, std::vector<bool>& families) {
    for (;;) {
      const std::vector<bool> usable = edges_without(families);
      const MarkedLoops loops(states_, region, usable);
      auto node = static_cast<NodeId>(std::find(loops.on_one.begin(), loops.on_one.end(), true) - loops.on_one.begin());
      if (node == states_.size()) return;
      std::pair<Millis, int> longest{0, 0};
      for (const Edge& edge : loops.from(node)) {
        longest = std::max(longest, {before(node, edge), family(edge)});
        node = edge.target;
      }
      if (longest.first == 0) throw InternalError("a loop that takes no time was missed");
      families[longest.second] = true;
    }
  }

 private:
  [[nodiscard]] int family(const Edge& edge) const { return states_.problem().model.actions[edge.action].family; }
  Millis before(NodeId source, const Edge& edge) {
    return durations_.in(states_.problem().model.actions[edge.action].after, states_.state(source));
  }

  const StateGraph& states_;
  search::Durations durations_;
};

// Explores one layer from its seeds, which are in order of depth, so that each node is reached by a shortest run.
// Returns the next layer's seeds.
std::vector<Product::Node> explore_layer(const StateGraph& states, Product& product,
                                         const std::vector<Product::Node>& seeds) {
  std::vector<Product::Node> next_seeds;
  const std::uint32_t layer = seeds[0].layer;
  auto seed = seeds.begin();
  for (NodeId node = product.size();; ++node) {
    while (seed != seeds.end() && (node == product.size() || seed->depth <= product[node].depth + 1))
      product.add_unless_covered(*seed++);
    if (node == product.size()) return next_seeds;
    for (const Edge& edge : states.out(product[node].state)) {
      if (edge.marked) std::ranges::copy(product.follow(node, edge, layer + 1), std::back_inserter(next_seeds));
      if (edge.marked && layer > 0) continue;
      for (const Product::Node& next : product.follow(node, edge, layer)) product.add_unless_covered(next);
    }
  }
}

}  // namespace

WorstCase busiest_window(const StateGraph& states, Millis window, search::Tracking& tracking) {
  Waits waits(states);
  const std::vector<bool> immediate = waits.edges_without(std::vector<bool>(tracking.families.size(), true));
  const MarkedLoops instant(states, NodeSet(states.size(), true), immediate);
  NodeSet elsewhere = instant.on_one;
  elsewhere.flip();
  waits.track_one_on_each_loop(elsewhere, tracking.families);

  Product product(states, {.families = tracking.families, .stopwatch = {.within = window}});
  std::vector<Product::Node> seeds;
  for (NodeId state = 0; state < states.initial().size(); ++state) seeds.push_back(product.start(state, 0));
  seeds = explore_layer(states, product, seeds);
  for (NodeId node = 0; node < product.size(); ++node) {
    if (!instant.on_one[product[node].state]) continue;
    core::Run run = product.run_to(node);
    run.loop_start = run.actions.size();
    run.instant_loop = true;
    for (const Edge& edge : instant.from(product[node].state)) run.actions.push_back(edge.action);
    return {kUnbounded, std::move(run)};
  }

  if (seeds.empty()) return {};
  NodeId first = 0;
  while (!seeds.empty()) {
    first = product.size();
    seeds = explore_layer(states, product, seeds);
  }
  core::Run run = product.run_to(first);
  run.stretch = {product.first_above_ground(first), run.actions.size(), {0, window}};
  return {product[first].layer, std::move(run)};
}

}  // namespace kr::temporal
