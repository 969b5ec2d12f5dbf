#include "plain/checker.hpp"

#include <algorithm>
#include <utility>

namespace plain {
namespace {

constexpr Number kMillisPerTick = 1000;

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
      for (const std::size_t next : node.successors) look(graph.nodes[next].cells, &node.cells, node.distance + 1);
    } else {
      look(node.cells, nullptr, node.distance);
    }
  }
  return sighting;
}

}  // namespace

Answer decide(const Model& model, const Graph& graph, const Property& property) {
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
    if (property.claim == Claim::Invariant && answer.verdict == Verdict::Holds) findings.some_invariant_holds = true;
  }
  return findings;
}

std::string flaw_in(const Run& run, const Model& model, const Property& property) {
  Machine machine(model);
  State state = machine.initial();
  Cells before;
  Number now = 0;
  for (const TimedStep& wanted : run) {
    if (wanted.millis < now) return wanted.id + " goes back in time";
    if (wanted.millis % kMillisPerTick != 0) return wanted.id + " is not on a whole second";
    for (; now < wanted.millis; now += kMillisPerTick) {
      std::optional<State> later = machine.moves(state).tick;
      if (!later) return "a deadline passes before " + wanted.id;
      if (*later == state) break;
      state = std::move(*later);
    }
    now = wanted.millis;
    const std::vector<Step> steps = machine.moves(state).steps;
    const auto taken = std::find_if(steps.begin(), steps.end(), [&](const Step& step) { return step.id == wanted.id; });
    if (taken == steps.end()) return wanted.id + " cannot be taken";
    before = std::exchange(state, taken->target).cells;
  }
  if (run.empty() && uses(property.condition, Op::Old)) return "there is no step to judge";
  Evaluator evaluator(model);
  evaluator.enter(state.cells, &before);
  return evaluator.test(goal_of(property)) ? "" : "the run ends elsewhere";
}

}  // namespace plain
