// Layer 1 of the product has the runs in which a wait is on, with a stopwatch that started when it began.
#include "search/temporal/product.hpp"
#include "search/temporal/worst_case.hpp"

namespace kr::temporal {

WorstCase longest_wait(const StateGraph& states, Millis ceiling, search::Tracking tracking) {
  tracking.stopwatch = {.after = ceiling};
  Product product(states, tracking);
  const auto waits = [&](NodeId state, bool waited) {
    return !states.awaited[state] && (waited || states.premise[state]);
  };

  NodeId worst = kNoNode;
  Millis longest = -1;
  bool capped = false;
  product.explore_waits(false, waits, [&](NodeId node) {
    capped = capped || states.enablings().at_limit(states.enabling[product[node].state]);
    if (product.stopwatch(node) > longest) {
      worst = node;
      longest = std::min(product.stopwatch(node), ceiling + 1);
    }
    return longest > ceiling;
  });
  if (worst == kNoNode) return {.capped = false};
  core::Run run = product.run_to(worst);
  run.stretch = {product.first_above_ground(worst), run.actions.size() + 1, {longest, kUnbounded}};
  return {longest, std::move(run), capped};
}

}  // namespace kr::temporal
