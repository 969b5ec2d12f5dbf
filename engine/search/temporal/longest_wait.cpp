// Layer 1 of the product has the runs in which a wait is on, with a stopwatch that started when it began.
#include "search/temporal/product.hpp"
#include "search/temporal/worst_case.hpp"

namespace kr::temporal {

WorstCase longest_wait(const StateGraph& states, Millis ceiling, search::Tracking tracking) {
  tracking.stopwatch = {.after = ceiling};
  Product product(states, tracking);
  const auto layer_of = [&](NodeId state, bool was_waiting) -> std::uint32_t {
    return !states.awaited[state] && (was_waiting || states.premise[state]) ? 1 : 0;
  };
  for (NodeId state = 0; state < states.initial().size(); ++state)
    product.add_unless_covered(product.start(state, layer_of(state, false)));

  NodeId worst = kNoNode;
  Millis longest = -1;
  bool capped = false;
  for (NodeId node = 0; node < product.size() && longest <= ceiling; ++node) {
    const bool waiting = product[node].layer == 1;
    capped = capped || (waiting && states.enablings().at_limit(states.enabling[product[node].state]));
    if (waiting && product.stopwatch(node) > longest) {
      worst = node;
      longest = std::min(product.stopwatch(node), ceiling + 1);
    }
    for (const Edge& edge : states.out(product[node].state)) {
      for (const Product::Node& next : product.follow(node, edge, layer_of(edge.target, waiting)))
        product.add_unless_covered(next);
    }
  }
  if (worst == kNoNode) return {.capped = false};
  core::Run run = product.run_to(worst);
  run.stretch = {product.first_above_ground(worst), run.actions.size() + 1, {longest, kUnbounded}};
  return {longest, std::move(run), capped};
}

}  // namespace kr::temporal
