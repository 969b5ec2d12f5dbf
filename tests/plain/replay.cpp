#include "plain/replay.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "plain/liveness.hpp"

namespace plain {
namespace {

struct Replay {
  std::vector<Cells> states;  // At the start, and after each step.
  std::string flaw{};
};

Replay replay(const Run& run, const Model& model) {
  Machine machine(model);
  const std::vector<Label> labels = machine.labels();
  State state = machine.initial();
  std::vector<Cells> states{state.cells};
  Number now = 0;
  for (const TimedStep& wanted : run) {
    if (wanted.millis < now) return {{}, wanted.id + " goes back in time"};
    if (wanted.millis % kMillisPerTick != 0) return {{}, wanted.id + " is not on a whole second"};
    for (; now < wanted.millis; now += kMillisPerTick) {
      std::optional<State> later = machine.moves(state).tick;
      if (!later) return {{}, "a deadline passes before " + wanted.id};
      if (*later == state) break;
      state = std::move(*later);
    }
    now = wanted.millis;
    const std::vector<Step> steps = machine.moves(state).steps;
    const auto is_wanted = [&](const Step& step) { return labels[step.instance].id == wanted.id; };
    const auto taken = std::find_if(steps.begin(), steps.end(), is_wanted);
    if (taken == steps.end()) return {{}, wanted.id + " cannot be taken"};
    state = taken->target;
    states.push_back(state.cells);
  }
  return {states};
}

}  // namespace

Graph timings_of(const Run& run, std::size_t loop_start, const Graph& graph) {
  using Place = std::pair<std::size_t, std::size_t>;  // A position, and a node of the whole graph.
  std::map<Place, std::size_t> ids;
  std::vector<Place> queue;
  const auto id_of = [&](std::size_t position, std::size_t node) {
    const auto [entry, is_new] = ids.try_emplace({position, node}, ids.size());
    if (is_new) queue.push_back(entry->first);
    return entry->second;
  };

  Graph timings;
  timings.labels = graph.labels;
  id_of(0, 0);
  while (timings.nodes.size() < queue.size()) {
    const auto [position, id] = queue[timings.nodes.size()];
    const Node& original = graph.nodes[id];
    Node node{.cells = original.cells, .enabled = original.enabled, .distance = position};
    if (original.tick) node.tick = id_of(position, *original.tick);
    const std::size_t next = position + 1 == run.size() ? loop_start : position + 1;
    for (const Edge& step : original.steps) {
      if (position == run.size() || graph.labels[step.instance].id != run[position].id) continue;
      node.steps.push_back({step.instance, id_of(next, step.target)});
    }
    timings.nodes.push_back(std::move(node));
  }
  return timings;
}

std::string flaw_in(const Run& run, const Model& model) { return replay(run, model).flaw; }

std::string flaw_in(const Run& run, const Model& model, const Property& property) {
  const auto [states, flaw] = replay(run, model);
  if (!flaw.empty()) return flaw;
  if (run.empty() && uses(property.condition, Op::Old)) return "there is no step to judge";
  Evaluator evaluator(model);
  evaluator.enter(states.back(), run.empty() ? nullptr : &states[run.size() - 1]);
  return evaluator.test(property.condition) == (property.claim == Claim::Reachable) ? "" : "the run ends elsewhere";
}

std::string flaw_in_lasso(const Run& run, std::size_t loop_start, const Model& model, const Graph& graph,
                          const Property& property) {
  const auto [states, flaw] = replay(run, model);
  if (!flaw.empty()) return flaw;
  if (loop_start > run.size() || states[loop_start] != states.back()) return "the loop does not close";
  const Graph timings = timings_of(run, loop_start, graph);
  bool needs_time_to_stop = false;
  for (const Case& one : cases_of(model, timings, property)) {
    for (const Violation& violation : violations(timings, property.claim, one)) {
      const bool rests_at_the_end = timings.nodes[violation.nodes.front()].distance == run.size();
      if (!violation.takes_steps && !rests_at_the_end) continue;
      if (violation.takes_time) return "";
      needs_time_to_stop = true;
    }
  }
  return needs_time_to_stop ? "time cannot pass in the loop" : "the run cannot go on fairly and violate the property";
}

}  // namespace plain
