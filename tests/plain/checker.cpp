#include "plain/checker.hpp"

#include <algorithm>

#include "plain/liveness.hpp"
#include "plain/worst_case.hpp"

namespace plain {
namespace {

// Turns `forall x { a implies b }` into `exists x { a }`.
std::optional<Expr> trigger_of(const Expr& condition) {
  if (condition.op == Op::Implies) return condition.operands[0];
  if (condition.op != Op::Forall) return std::nullopt;
  const std::optional<Expr> inner = trigger_of(condition.operands[0]);
  if (!inner) return std::nullopt;
  return quantify(Op::Exists, condition.symbols, *inner);
}

// The condition whose truth ends a counterexample or a witness.
Expr goal_of(const Property& property) {
  return property.claim == Claim::Invariant ? negation(property.condition) : property.condition;
}

struct Sighting {
  std::optional<std::size_t> length;
  bool fault = false;
};

Sighting look_for(const Expr& goal, bool on_steps, const Model& model, const Graph& graph) {
  Evaluator evaluator(model);
  Sighting sighting;
  const auto look = [&](const Cells& now, const Cells* before, std::size_t length) {
    try {
      evaluator.enter(now, before);
      if (evaluator.test(goal)) sighting.length = std::min(length, sighting.length.value_or(length));
    } catch (const Fault&) {
      sighting.fault = true;
    }
  };
  for (const Node& node : graph.nodes) {
    if (on_steps) {
      for (const Edge& step : node.steps) look(graph.nodes[step.target].cells, &node.cells, node.distance + 1);
    } else {
      look(node.cells, nullptr, node.distance);
    }
  }
  return sighting;
}

// Every behaviour violates `eventually always false`.
bool has_a_behaviour(const Graph& graph, const Region& assumed) {
  const Case never{Region(assumed.size(), false), {}, Region(assumed.size(), true), assumed};
  const std::vector<Violation> found = violations(graph, Claim::EventuallyAlways, never);
  return std::any_of(found.begin(), found.end(), [](const Violation& one) { return one.takes_time; });
}

Answer decide_temporal(const Model& model, const Graph& graph, const Property& property) {
  Answer answer;
  bool triggered = false;
  bool possible = graph.limit_reached;
  for (const Case& one : cases_of(model, graph, property)) {
    possible = possible || has_a_behaviour(graph, one.assumed);
    if (property.claim == Claim::Rate) {
      answer.worst_case = std::max(answer.worst_case.value_or(0), most_steps(graph, one.steps, property.window));
      triggered = triggered || std::any_of(one.steps.begin(), one.steps.end(), any);
      continue;
    }
    triggered = triggered || !property.trigger || any(one.trigger);
    if (property.claim == Claim::Deadline) {
      answer.worst_case = std::max(answer.worst_case.value_or(0), longest_delay(graph, one.trigger, one.condition));
      continue;
    }
    for (const Violation& violation : violations(graph, property.claim, one)) {
      if (violation.takes_time) answer.length = std::min(violation.stem, answer.length.value_or(violation.stem));
    }
  }
  const bool violated = answer.length || answer.worst_case > property.allowed;
  answer.verdict = violated ? Verdict::Violated : Verdict::Holds;
  answer.vacuous = !triggered || !possible;
  return answer;
}

}  // namespace

Answer decide(const Model& model, const Graph& graph, const Property& property) {
  if (is_temporal(property.claim)) {
    try {
      return decide_temporal(model, graph, property);
    } catch (const Fault&) {
      return {.fault = true};
    }
  }
  const bool on_steps = uses(property.condition, Op::Old);
  const Sighting goal = look_for(goal_of(property), on_steps, model, graph);
  Answer answer{.length = goal.length, .fault = goal.fault};
  if (property.claim == Claim::Reachable) {
    const Verdict unreached = graph.limit_reached ? Verdict::Inconclusive : Verdict::Violated;
    answer.verdict = goal.length ? Verdict::Holds : unreached;
  } else if (goal.length) {
    answer.verdict = Verdict::Violated;
  } else {
    answer.verdict = Verdict::Holds;
    const std::optional<Expr> trigger = trigger_of(property.condition);
    answer.vacuous = trigger && !look_for(*trigger, on_steps, model, graph).length;
  }
  return answer;
}

Findings check(const Model& model, const Graph& graph) {
  Findings findings;
  findings.error = graph.fault || graph.time_stops;
  for (const Property& property : model.properties) {
    const Answer& answer = findings.answers.emplace_back(decide(model, graph, property));
    if (answer.fault) findings.error = true;
    if (is_temporal(property.claim)) findings.some_temporal = true;
    if (property.claim == Claim::Invariant && answer.verdict == Verdict::Holds) findings.some_invariant_holds = true;
  }
  return findings;
}

}  // namespace plain
