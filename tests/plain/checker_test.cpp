// The plain checker judges the engine, so it is first held to answers that are known without either.
#include "plain/checker.hpp"

#include <catch2/catch.hpp>

#include "plain/classes.hpp"
#include "plain/replay.hpp"
#include "plain/samples.hpp"

namespace plain {
namespace {

constexpr std::size_t kPlenty = 100'000;

Graph whole_graph(const Model& model) { return explore(model, kPlenty).value(); }
Answer first_answer(const Model& model) { return check(model, whole_graph(model)).answers.at(0); }

// One counter from 0 to 2, one flag, and one controller `c` to hold the actions.
struct Toy {
  Model model;
  Expr n = named(add_variable(model, "n", range(0, 2)));
  Expr flag = named(add_variable(model, "flag", boolean()));
  Statement increment{Do::Increase, {n, integer(1)}};

  Graph with(std::vector<Action> actions) {
    model.actors = {{.name = "c", .actions = std::move(actions)}};
    return whole_graph(model);
  }

  [[nodiscard]] Answer ask(const Graph& graph, Claim claim, const Expr& condition) const {
    return decide(model, graph, {"claim", claim, condition});
  }
};

TEST_CASE("the plain checker counts scale_down as other checkers do", "[plain]") {
  const auto [size, states, transitions, depth, classes, class_transitions] =
      GENERATE(table<Number, std::size_t, std::size_t, std::size_t, std::size_t, std::size_t>(
          {{1, 187, 466, 19, 187, 466}, {2, 49'711, 259'095, 32, 13'545, 70'576}}));
  const Model model = scale_down(size, size, Fix::Barrier);
  const Graph graph = whole_graph(model);
  CHECK(graph.nodes.size() == states);
  CHECK(graph.transitions == transitions);
  CHECK(graph.depth == depth);
  const Classes counted = count_classes(model, graph);
  CHECK(counted.states == classes);
  CHECK(counted.transitions == class_transitions);
  const Findings findings = check(model, graph);
  CHECK_FALSE(findings.error);
  for (const Answer& answer : findings.answers) {
    CHECK(answer.verdict == Verdict::Holds);
    CHECK_FALSE(answer.vacuous);
  }
}

TEST_CASE("the plain checker finds the shortest races of scale_down", "[plain]") {
  CHECK(first_answer(scale_down(1, 1, Fix::None)).length == 6U);
  CHECK(first_answer(scale_down(1, 1, Fix::Recheck)).length == 7U);
}

TEST_CASE("the plain checker knows how long taint_delay must sleep", "[plain]") {
  CHECK(first_answer(taint_delay({.delay = 4})).length == 7U);
  CHECK(first_answer(taint_delay({.delay = 1})).length == 6U);
  CHECK(first_answer(taint_delay({.scheduler_lag = kForever})).length == 6U);

  Model bounds;
  const Symbol lag = add_local(bounds, "lag", range(0, 2));
  for (const Cells& pick : choices_for({add_local(bounds, "delay", range(0, kLongestWait)), lag, lag, lag})) {
    CAPTURE(pick);
    const Answer answer = first_answer(taint_delay({pick[0], pick[1], pick[2], pick[3]}));
    CHECK((answer.verdict == Verdict::Holds) == (pick[0] > pick[1] + pick[2] + pick[3]));
  }
}

TEST_CASE("the plain checker replays a run against its clocks", "[plain]") {
  const Model model = taint_delay({.delay = 1});
  Run run{{"scheduler.schedule[pod-1](node-1)", 0},       {"autoscaler.scale_down[node-1]", 0},
          {"autoscaler.scale_down[node-1].taint", 0},     {"autoscaler.scale_down[node-1].recheck", 1000},
          {"autoscaler.scale_down[node-1].delete", 1000}, {"scheduler.schedule[pod-1].bind", 1000}};
  const auto flaw = [&] { return flaw_in(run, model, model.properties[0]); };
  CHECK(flaw().empty());
  run[5].millis = 2000;
  CHECK(flaw() == "a deadline passes before scheduler.schedule[pod-1].bind");
  run[5].millis = 0;
  CHECK(flaw() == "scheduler.schedule[pod-1].bind goes back in time");
  run.pop_back();
  CHECK(flaw() == "the run ends elsewhere");
  run[3].millis = 0;
  CHECK(flaw() == "autoscaler.scale_down[node-1].recheck cannot be taken");
}

TEST_CASE("the plain checker counts maps from members to members up to renaming", "[plain]") {
  Model model;
  const Type node = add_type(model, symmetric("Node", 3));
  const Symbol from = add_local(model, "from", node);
  const Symbol to = add_local(model, "to", node);
  const Expr next = named(add_variable(model, "next", array_of(node, optional_of(node))));
  const Action link{.name = "link", .parameters = {from, to}, .body = {assign(at(next, named(from)), named(to))}};
  model.actors = {{.name = "c", .actions = {link}}};
  const Graph graph = whole_graph(model);
  CHECK(graph.nodes.size() == 64);
  // By Burnside's lemma: the identity fixes 64 maps, each of three swaps 8, and each of two rotations 4.
  CHECK(count_classes(model, graph).states == (64 + 3 * 8 + 2 * 4) / 6);
}

TEST_CASE_METHOD(Toy, "the plain checker tells faults from limits", "[plain]") {
  const Statement at_end = when(is(n, 2), {{Do::Limit}});
  SECTION("a limit before the fault cuts the step") {
    const Graph graph = with({{.name = "up", .body = {at_end, increment}}});
    CHECK(graph.limit_reached);
    CHECK_FALSE(graph.fault);
    CHECK(graph.transitions == 2);
    CHECK(ask(graph, Claim::Reachable, flag).verdict == Verdict::Inconclusive);
  }
  SECTION("a fault before the limit is an error") {
    const Graph graph = with({{.name = "up", .body = {increment, when(flag, {{Do::Limit}})}}});
    CHECK(graph.fault);
    CHECK_FALSE(graph.limit_reached);
    CHECK(ask(graph, Claim::Reachable, flag).verdict == Verdict::Violated);
  }
  SECTION("only a quantifier with an order stops at the first answer") {
    const Type member = GENERATE(range(0, 1), symmetric("Node", 2));
    const Symbol x = add_local(model, "x", member);
    const Expr divides = is(binary(integer(1), Op::Divide, binary(integer(1), Op::Subtract, named(x))), 1);
    const Answer answer = ask(with({}), Claim::Reachable, quantify(Op::Exists, {x}, divides));
    CHECK(answer.fault == (member->kind == Kind::Symmetric));
  }
}

TEST_CASE_METHOD(Toy, "the plain checker sees time stop", "[plain]") {
  CHECK(with({{.name = "spin", .within = seconds(0)}}).time_stops);
  CHECK(with({{.name = "late", .after = seconds(2), .within = seconds(1)}}).time_stops);
  CHECK_FALSE(with({{.name = "pulse", .within = seconds(1)}}).time_stops);
  CHECK_FALSE(with({{.name = "never", .after = seconds(kForever), .within = seconds(0)}}).time_stops);
  CHECK_FALSE(with({{.name = "cut", .within = seconds(0), .body = {{Do::Limit}}}}).time_stops);
}

TEST_CASE_METHOD(Toy, "the plain checker does not evaluate the deadline of a disabled action", "[plain]") {
  const Expr faulty = binary(binary(integer(1), Op::Divide, n), Op::Multiply, seconds(1));
  CHECK(with({{.name = "soon", .after = seconds(1), .within = faulty}}).fault);
  CHECK_FALSE(with({{.name = "never", .after = seconds(kForever), .within = faulty}}).fault);
}

TEST_CASE_METHOD(Toy, "the plain checker judges steps and triggers", "[plain]") {
  const Graph graph = with({{.name = "up", .guard = is_not(n, 2), .body = {increment}}});
  CHECK(ask(graph, Claim::Invariant, binary(n, Op::Greater, old(n))).verdict == Verdict::Holds);
  CHECK(ask(graph, Claim::Invariant, is(old(n), 0)).length == 2U);
  CHECK(ask(graph, Claim::Invariant, is(n, 1)).length == 0U);
  CHECK(ask(graph, Claim::Invariant, binary(flag, Op::Implies, is(n, 1))).vacuous);
  CHECK_FALSE(ask(graph, Claim::Invariant, binary(is(n, 0), Op::Implies, negation(flag))).vacuous);
  CHECK(ask(graph, Claim::Invariant, binary(is(n, 0), Op::Implies, old(flag))).vacuous);
}

}  // namespace
}  // namespace plain
