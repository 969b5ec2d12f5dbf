#include "search/temporal/screen.hpp"

#include "search/temporal/components.hpp"
#include "search/temporal/liveness.hpp"

namespace kr::temporal {

Screen::Screen(search::Space& searched, Enablings& enablings, search::Backends& backends)
    : searched_(searched),
      enablings_(enablings),
      backends_(backends),
      quotient_(searched, enablings, backends, true, StateGraph::Names::Canonical),
      may_stay_(quotient_.size()),
      recurrent_(quotient_.size()) {
  Tally tally(enablings, true);
  const auto may_stay_in = [&](NodeId node) {
    const std::uint32_t row = quotient_.enabling[node];
    tally.clear();
    tally.add_state(row);
    return (!tally.starves() && !tally.slights(row)) ||
           std::ranges::any_of(quotient_.out(node), [&](const Edge& edge) { return edge.target == node; });
  };
  Components(quotient_, searched.budget()).split(members(NodeSet(quotient_.size(), true)), [&](auto component) {
    for (const NodeId node : component) {
      may_stay_[node] = may_stay_in(node);
      recurrent_[node] = component.size() > 1 || may_stay_[node];
    }
  });
}

std::vector<NodeId> Screen::classes_of(search::Stepper& stepper, const Word* states, size_t count) const {
  std::vector<NodeId> classes;
  quotient_.states().find_all(stepper.canonical(states, count), count, classes);
  return classes;
}

std::vector<NodeId> Screen::suspect_components(const NodeSet& region) {
  std::vector<NodeId> component_of(quotient_.size(), kNoNode);
  Components components(quotient_, searched_.budget());
  const auto offends = [&](NodeId node) {
    const auto is_marked = [&](const Edge& edge) { return edge.marked && components.inside(node, edge); };
    return !quotient_.awaited[node] || std::ranges::any_of(quotient_.out(node), is_marked);
  };
  components.split(members(region), [&](auto component) {
    if ((component.size() == 1 && !may_stay_[component[0]]) || std::ranges::none_of(component, offends)) return;
    for (const NodeId node : component) component_of[node] = component[0];
  });
  return component_of;
}

std::optional<size_t> Screen::nearest_suspect(const Question& question, const std::function<bool(const Word*)>& known,
                                              size_t most) {
  quotient_.label(question);
  NodeSet region = question.claim == core::Claim::EventuallyAlways
                       ? recurrent_
                       : WaitingStates(quotient_, question.claim, quotient_.awaited, quotient_.premise).waiting;
  for (NodeId node = 0; node < quotient_.size(); ++node)
    region[node] = region[node] && recurrent_[node] && quotient_.assuming[node];
  const std::vector<NodeId> component_of = suspect_components(region);
  search::RowSet seeds(searched_.problem().layout.words);
  for (NodeId node = 0; node < quotient_.size(); ++node) {
    if (component_of[node] != kNoNode) seeds.insert(quotient_.state(node));
  }
  if (seeds.size() == 0) return {};

  const auto stays_inside = [&](search::Stepper& stepper, const Word* sources, size_t count, search::Successors next) {
    const std::vector<NodeId> from = classes_of(stepper, sources, count);
    const std::vector<NodeId> to = classes_of(stepper, next.states, next.count);
    std::vector<bool> stays(next.count);
    for (size_t i = 0; i < next.count; ++i)
      stays[i] = to[i] != kNoNode && component_of[to[i]] == component_of.at(from[core::source_of(next.causes[i])]);
    return stays;
  };
  // With real names: the states at rest, and the loops.
  StateGraph endings(searched_, enablings_, backends_, std::move(seeds), stays_inside, most);
  if (!endings.is_whole()) return 0;
  const std::vector<NodeId> classes = classes_of(searched_.stepper(), endings.state(0), endings.size());
  endings.label(question);
  NodeSet unmet = endings.awaited;
  unmet.flip();
  const Parts parts =
      fair_parts(endings, Tally(enablings_, true), NodeSet(endings.size(), true), unmet, endings.budget());

  NodeId nearest = kNoNode;
  for (NodeId node = 0; node < endings.size(); ++node) {
    if (parts.wanted[parts.of_node[node]] && classes[node] < nearest && !known(endings.state(node)))
      nearest = classes[node];
  }
  return nearest == kNoNode ? std::nullopt : std::optional(quotient_.depth(nearest));
}

bool Screen::has_hopeless_wait(const Question& question) {
  quotient_.label(question);
  const WaitingStates waits(quotient_, question.claim, quotient_.awaited, quotient_.premise);
  return std::ranges::count(waits.hopeless(quotient_), true) > 0;
}

}  // namespace kr::temporal
