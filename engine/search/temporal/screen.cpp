#include "search/temporal/screen.hpp"

#include <utility>

#include "search/temporal/liveness.hpp"

namespace kr::temporal {

std::vector<int> Screen::pins_for(const core::Coordinates& members) const {
  return searched_.stepper().symmetry().those_with_twins(members);
}

Screen::Quotient& Screen::whole_quotient(const std::vector<int>& pins) {
  Quotient& kept = kept_.at(pins.empty() ? 0 : 1);
  if (kept.graph && kept.pins == pins) return kept;
  kept = {pins};
  auto graph = std::make_unique<StateGraph>(searched_, enablings_, backends_, symmetry_, pins, nullptr);
  const NodeSet all(graph->size(), true);
  const Parts parts = fair_parts(*graph, Tally(enablings_, true), all, all, searched_.budget());
  kept.may_last.assign(parts.of_node.begin(), parts.of_node.end());
  kept.graph = std::move(graph);
  return kept;
}

search::RowSet Screen::suspects_in(const StateGraph& graph, const NodeSet& region) {
  NodeSet unmet = graph.awaited;
  unmet.flip();
  const Parts parts = fair_parts(graph, Tally(enablings_, true), region, unmet, searched_.budget());
  const size_t words = searched_.problem().layout.words;
  std::vector<Word> states;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (parts.wanted[parts.of_node[node]]) states.insert(states.end(), graph.state(node), graph.state(node) + words);
  }
  searched_.stepper().symmetry().canonicalize(states.data(), states.size() / words);
  search::RowSet suspects(words);
  suspects.insert_all(states.data(), states.size() / words);
  return suspects;
}

Screen::Finding Screen::examine(const Question& question, const std::vector<int>& pins, Reach reach) {
  if (reach == Reach::Waits) {
    StateGraph waits(searched_, enablings_, backends_, symmetry_, pins, &question);
    waits.label(question);
    return {suspects_in(waits, waits.assuming)};
  }
  const Quotient& quotient = whole_quotient(pins);
  StateGraph& graph = *quotient.graph;
  graph.label(question);
  const bool is_a_wait = question.claim != core::Claim::EventuallyAlways;
  NodeSet region = quotient.may_last;
  for (NodeId node = 0; node < graph.size(); ++node)
    region[node] = region[node] && graph.assuming[node] && !(is_a_wait && graph.awaited[node]);
  if (reach != Reach::AllAndHopes && (!is_a_wait || std::ranges::count(region, true) == 0))
    return {suspects_in(graph, region)};
  const WaitingStates waits(graph, question.claim, graph.awaited, graph.premise);
  for (NodeId node = 0; node < graph.size() && is_a_wait; ++node) region[node] = region[node] && waits.waiting[node];
  return {suspects_in(graph, region),
          reach == Reach::AllAndHopes && std::ranges::count(waits.hopeless(graph), true) > 0};
}

bool Screen::is_within(const search::RowSet& states, size_t steps) const {
  std::atomic<bool> is_met = false;
  for (int depth = 0; depth <= searched_.depth() && std::cmp_less_equal(depth, steps) && states.size() > 0; ++depth) {
    searched_.visit(searched_.level(depth), [&](size_t, const Word* level, size_t count) {
      for (size_t i = 0; i < count; ++i) {
        if (states.find(level + i * searched_.words())) is_met = true;
      }
    });
  }
  return is_met;
}

}  // namespace kr::temporal
