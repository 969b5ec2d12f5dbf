#include "plain/merits.hpp"

#include <algorithm>

#include "plain/liveness.hpp"

namespace plain {
namespace {

constexpr std::size_t kLongStem = 3;

Graph no_fairer_than(Fairness most, Graph graph) {
  for (Label& label : graph.labels) label.fairness = std::min(label.fairness, most);
  return graph;
}

bool can_rest_in(const Graph& graph, const Violation& violation) {
  const auto is_unfair = [&](std::size_t instance) { return graph.labels[instance].fairness == Fairness::None; };
  return std::any_of(violation.nodes.begin(), violation.nodes.end(), [&](std::size_t id) {
    const Node& node = graph.nodes[id];
    return node.tick == id && std::all_of(node.enabled.begin(), node.enabled.end(), is_unfair);
  });
}

}  // namespace

Appraiser::Appraiser(const Specimen& specimen)
    : specimen_(specimen),
      only_weak_(no_fairer_than(Fairness::Weak, specimen.graph)),
      unfair_(no_fairer_than(Fairness::None, specimen.graph)) {}

std::set<Merit> Appraiser::merits(const Property& property, const Answer& answer) const {
  if (answer.vacuous) return {Merit::Vacuous};
  std::set<Merit> found;
  if (!answer.worst_case) {
    found = liveness_merits(property, answer);
  } else if (*answer.worst_case > 1) {
    found.insert(*answer.worst_case == kForever ? Merit::Unbounded : Merit::FiniteAboveOne);
  }
  if (answer.verdict == Verdict::Holds) found.insert(Merit::Holds);
  if (!specimen_.timeless.nodes.empty()) {
    const Answer timeless = decide(specimen_.model, specimen_.timeless, property);
    if (timeless.verdict != answer.verdict || timeless.worst_case != answer.worst_case)
      found.insert(Merit::TimeMatters);
  }
  return found;
}

std::set<Merit> Appraiser::liveness_merits(const Property& property, const Answer& answer) const {
  const Graph& graph = specimen_.graph;
  bool steps = false;
  bool rests = false;
  bool time_stops = false;
  for (const Case& one : cases_of(specimen_.model, graph, property)) {
    for (const Violation& violation : violations(graph, property.claim, one)) {
      time_stops = time_stops || !violation.takes_time;
      steps = steps || (violation.takes_time && violation.takes_steps);
      rests = rests || can_rest_in(graph, violation);
    }
  }
  std::set<Merit> found;
  if (answer.verdict == Verdict::Violated) {
    if (!rests) found.insert(Merit::Loops);
    if (!steps) found.insert(Merit::Rests);
    if (answer.length >= kLongStem) found.insert(Merit::LongStem);
    return found;
  }
  const auto fails = [&](const Graph& in, const Property& claim) {
    return decide(specimen_.model, in, claim).verdict == Verdict::Violated;
  };
  Property unconditional = property;
  unconditional.assumption.reset();
  if (time_stops) found.insert(Merit::NeedsTimeToPass);
  if (fails(unfair_, property)) found.insert(Merit::NeedsFairness);
  if (fails(only_weak_, property)) found.insert(Merit::NeedsStrongFairness);
  if (property.assumption && fails(graph, unconditional)) found.insert(Merit::NeedsAssumption);
  return found;
}

}  // namespace plain
