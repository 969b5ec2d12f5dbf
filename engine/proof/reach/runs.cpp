#include "proof/reach/runs.hpp"

#include <set>

#include "check/smt/guarded.hpp"
#include "check/smt/timing.hpp"
#include "proof/reach/cube.hpp"

namespace kr::reach {
namespace {

// One way to meet a goal.
struct Way {
  size_t goal;
  std::optional<int> action;
  Expr met;
};

// Those that need no step come first.
std::vector<Way> ways_to(System& system, const std::vector<core::Goal>& goals) {
  std::vector<Way> ways;
  for (size_t goal = 0; goal < goals.size(); ++goal)
    ways.push_back({goal, {}, system.meets(core::Goal{goals[goal].state})});
  for (size_t goal = 0; goal < goals.size(); ++goal) {
    for (const core::Goal::Step& step : goals[goal].steps) ways.push_back({goal, step.action, system.meets(step)});
  }
  return ways;
}

const Way* way_at(const System& system, const std::vector<Way>& ways, const Point& point) {
  const core::Evaluator value_of = system.evaluator(point);
  const auto found = std::ranges::find_if(ways, [&](const Way& way) { return value_of(way.met) != 0; });
  return found == ways.end() ? nullptr : &*found;
}

}  // namespace

core::Model closed(core::Model model, const std::vector<Int>& unknowns, std::vector<core::Goal>& goals) {
  core::Pool& pool = model.pool;
  auto close = core::fold<Expr>(pool, [&](Expr expr, const core::Node& node, const auto& operand) {
    const int count = arity(node.op);
    if (count == 0) return node.op == core::Op::Unknown ? pool.constant(unknowns[node.slot]) : expr;
    return pool.make(node.op, operand(0), count > 1 ? operand(1) : 0, count > 2 ? operand(2) : 0);
  });
  for (core::Action& action : model.actions) {
    action.within = pool.make(core::Op::Max, action.within, pool.constant(0));
    for (Expr* expr : {&action.guard, &action.fires, &action.after, &action.within}) *expr = close(*expr);
    for (core::Update& update : action.updates) update.value = close(update.value);
  }
  for (size_t index = 0; index < model.open_starts.size(); ++index) {
    for (const auto& [slot, value] : model.open_starts[index]) model.initial[index][slot] = pool.range(close(value)).lo;
  }
  for (core::Goal& goal : goals) {
    goal.state = close(goal.state);
    for (core::Goal::Step& step : goal.steps) step.when = close(step.when);
  }
  return model;
}

Answer run_along(System& system, const Trace& trace, const std::vector<core::Goal>& goals) {
  Answer answer{.kind = Answer::Kind::Reachable, .unknowns = system.unknowns_of(trace.start)};
  const core::Evaluator at_start = system.evaluator(trace.start);
  const auto start = std::ranges::find_if(system.starts, [&](const std::vector<Expr>& values) {
    return std::equal(values.begin(), values.end(), trace.start.begin(),
                      [&](Expr value, Int actual) { return at_start(value) == actual; });
  });
  if (start == system.starts.end()) throw InternalError("Z3 found a run that does not begin at the start");
  answer.run.initial = static_cast<int>(start - system.starts.begin());

  const std::vector<Way> ways = ways_to(system, goals);
  Point point = trace.start;
  const Way* way = way_at(system, ways, point);
  for (auto step = trace.steps.begin(); way == nullptr; ++step) {
    if (step == trace.steps.end()) throw InternalError("Z3 found a run that does not meet its goal");
    point.back() = step->delay;
    point = system.successor(point, step->move);
    answer.run.actions.push_back(system.moves[step->move].action);
    way = way_at(system, ways, point);
  }
  answer.goal = way->goal;
  if (way->action) answer.run.actions.push_back(*way->action);
  for (int action = 0; action < std::ssize(system.model.actions); ++action) {
    if (system.model.timed(system.model.actions[action])) answer.clocked.push_back(action);
  }
  return answer;
}

std::vector<int> clocks_against(const core::Model& model, const Answer& answer, const std::vector<bool>& tracked,
                                Budget& budget) {
  std::vector<core::Goal> no_goals;
  const core::Model instance = closed(model, answer.unknowns, no_goals);
  core::Run run = answer.run;
  if (!core::replay(instance, run)) throw InternalError("Z3 found a run that the model does not have");
  if (answer.clocked.empty()) return {};
  smt::Encoding encoding(instance);
  return smt::guarded(encoding.context, budget, [&] {
    smt::Readings readings(encoding, run);
    smt::Timing timing(encoding, instance, run, readings, answer.clocked, 0);
    std::vector<int> spare_first = timing.families();
    std::stable_partition(spare_first.begin(), spare_first.end(), [&](int family) { return !tracked[family]; });
    return timing.instantaneous() ? std::vector<int>() : timing.conflict(spare_first);
  });
}

Answer obstacle_at(System& system, const Point& from, size_t move, const std::vector<core::Goal>& goals) {
  const std::vector<Way> ways = ways_to(system, goals);
  const Point to = system.successor(from, move);
  const Way* way = way_at(system, ways, to);
  if (way == nullptr) throw InternalError("Z3 found a step that does not meet its goal");
  core::Run run{.actions = {system.moves[move].action}, .states = {system.state_of(from), system.state_of(to)}};
  if (way->action) {
    const auto last = std::ranges::find(system.moves, *way->action, &Move::action);
    const bool fires = last != system.moves.end() && system.evaluator(to)(last->fires) != 0;
    run.actions.push_back(*way->action);
    run.states.push_back(system.state_of(fires ? system.successor(to, last - system.moves.begin()) : to));
  }
  std::set<int> relevant;
  for (const Literal& literal : implicant(system, from, {system.before(move, way->met), system.moves[move].fires})) {
    for (const auto& [place, factor] : literal.terms) {
      if (place != system.delay_place() && system.variables[place].kind == Variable::Kind::Slot)
        relevant.insert(system.variables[place].index);
    }
  }
  return {.goal = way->goal,
          .unknowns = system.unknowns_of(from),
          .obstacle = std::move(run),
          .relevant = {relevant.begin(), relevant.end()}};
}

}  // namespace kr::reach
