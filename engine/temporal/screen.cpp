#include "temporal/screen.hpp"

#include "temporal/components.hpp"
#include "temporal/liveness.hpp"

namespace kr::temporal {

Screen::Screen(search::Space& searched, Enablings& enablings, search::Backends& backends)
    : quotient_(searched, enablings, backends, true, StateGraph::Names::Canonical) {
  std::vector<NodeId> component_of(quotient_.size());
  search::RowSet seeds(searched.problem().layout.words);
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
      component_of[node] = component[0];
      if (component.size() > 1 || may_stay_in(node)) seeds.insert(quotient_.state(node));
    }
  });

  const auto classes_of = [&](search::Stepper& stepper, const Word* states, size_t count) {
    std::vector<NodeId> classes;
    quotient_.states().find_all(stepper.canonical(states, count), count, classes);
    return classes;
  };
  endings_.emplace(searched, enablings, backends, std::move(seeds),
                   [&](search::Stepper& stepper, const Word* sources, const Word* targets, size_t count) {
                     const std::vector<NodeId> from = classes_of(stepper, sources, count);
                     const std::vector<NodeId> to = classes_of(stepper, targets, count);
                     std::vector<bool> stays(count);
                     for (size_t i = 0; i < count; ++i)
                       stays[i] = to[i] != kNoNode && component_of[to[i]] == component_of.at(from[i]);
                     return stays;
                   });
  classes_ = classes_of(searched.stepper(), endings_->state(0), endings_->size());
}

std::optional<size_t> Screen::nearest_suspect(const Question& question, const std::function<bool(const Word*)>& known) {
  StateGraph& endings = endings_.value();
  const bool anywhere = question.claim == core::Claim::EventuallyAlways;
  endings.label(question);
  NodeSet region = endings.assuming;
  if (!anywhere) {
    quotient_.label(question);
    const WaitingStates waits(quotient_, question.claim, quotient_.awaited, quotient_.premise);
    for (NodeId node = 0; node < endings.size(); ++node) region[node] = region[node] && waits.waiting[classes_[node]];
  }
  NodeSet unmet = endings.awaited;
  unmet.flip();
  const Parts parts = fair_parts(endings, Tally(endings.enablings(), true), region, unmet, endings.budget());

  NodeId nearest = kNoNode;
  for (NodeId node = 0; node < endings.size(); ++node) {
    if (parts.wanted[parts.of_node[node]] && classes_[node] < nearest && !known(endings.state(node)))
      nearest = classes_[node];
  }
  return nearest == kNoNode ? std::nullopt : std::optional(quotient_.depth(nearest));
}

bool Screen::has_hopeless_wait(const Question& question) {
  quotient_.label(question);
  const WaitingStates waits(quotient_, question.claim, quotient_.awaited, quotient_.premise);
  return std::ranges::count(waits.hopeless(quotient_), true) > 0;
}

}  // namespace kr::temporal
