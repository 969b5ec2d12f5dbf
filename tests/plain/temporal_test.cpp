// The plain checker's liveness, deadlines and rates, held to answers that were worked out by hand.
#include <catch2/catch.hpp>
#include <utility>

#include "plain/checker.hpp"
#include "plain/replay.hpp"
#include "plain/samples.hpp"

namespace plain {
namespace {

Graph graph_of(const Model& model) { return explore(model, 100'000).value(); }
std::vector<Answer> answers_for(const Model& model) { return check(model, graph_of(model)).answers; }

// A controller `c` and an environment `e` around a flag that is to be raised and a counter from 0 to 3.
struct Sandbox {
  Model model;
  Expr done = named(add_variable(model, "done", boolean()));
  Expr n = named(add_variable(model, "n", range(0, 3)));
  Action finish{.name = "finish", .guard = negation(done), .body = {set(done, 1)}};
  Action turn{.name = "turn", .body = {assign(n, binary(binary(n, Op::Add, integer(1)), Op::Remainder, integer(4)))}};
  Property ends{"ends", Claim::Eventually, done};

  Answer ask(const Property& property, std::vector<Action> fair, std::vector<Action> unfair = {}) {
    model.actors = {{.name = "c", .actions = std::move(fair)},
                    {.name = "e", .environment = true, .actions = std::move(unfair)}};
    return decide(model, graph_of(model), property);
  }

  [[nodiscard]] Action move(Number from, Number to) const {
    return {.name = "move" + std::to_string(from) + std::to_string(to), .guard = is(n, from), .body = {set(n, to)}};
  }
};

TEST_CASE("the plain checker knows when stuck_pull ends", "[plain]") {
  using Stem = std::optional<std::size_t>;
  // A loop can only begin once the count of failures has stopped at 2.
  const auto [registry, counts, finishes, stays] =
      GENERATE(table<Registry, bool, Stem, Stem>({{Registry::Down, false, 3, 3},
                                                  {Registry::Down, true, {}, 5},
                                                  {Registry::Flaky, false, {}, {}},
                                                  {Registry::Flaky, true, {}, 5},
                                                  {Registry::Up, false, {}, {}},
                                                  {Registry::Up, true, {}, {}}}));
  CAPTURE(registry, counts);
  const std::vector<Answer> answers = answers_for(stuck_pull(registry, counts));
  CHECK(answers[0].length == finishes);
  CHECK(answers[1].verdict == Verdict::Holds);
  CHECK(answers[1].vacuous == (registry == Registry::Up));
  CHECK(answers[2].length == stays);
}

TEST_CASE("the plain checker tells strong fairness from weak", "[plain]") {
  Model model = stuck_pull(Registry::Flaky, false);
  model.actors[0].actions[0].strong = false;
  CHECK(answers_for(model)[0].verdict == Verdict::Violated);
  CHECK(answers_for(shared_lock(false))[0].verdict == Verdict::Violated);
  CHECK(answers_for(shared_lock(false))[1].verdict == Verdict::Holds);
  CHECK(answers_for(shared_lock(true))[0].verdict == Verdict::Holds);
}

TEST_CASE("the plain checker knows how often crash_loop restarts", "[plain]") {
  const auto [initial, cap, worst] =
      GENERATE(table<Number, Number, Number>({{10, 300, 5}, {1, 60, 10}, {1, 1, 301}, {10, 77, 6}, {10, 76, 7}}));
  const Answer answer = answers_for(crash_loop(initial, cap))[0];
  CHECK(answer.worst_case == worst);
  CHECK((answer.verdict == Verdict::Holds) == (worst <= 6));
}

TEST_CASE_METHOD(Sandbox, "the plain checker knows which runs are behaviours", "[plain]") {
  SECTION("an environment may rest, unless it has a deadline") {
    CHECK(ask(ends, {}, {finish}).length == 0U);
    finish.within = seconds(2);
    CHECK(ask(ends, {}, {finish}).verdict == Verdict::Holds);
  }
  SECTION("a loop that needs time to stop is none") {
    finish.after = finish.within = seconds(1);
    CHECK(ask(ends, {turn}, {finish}).verdict == Verdict::Holds);
  }
  SECTION("an action is enabled while it waits, unless it waits for ever") {
    finish.after = seconds(3);
    CHECK(ask(ends, {finish, turn}).verdict == Verdict::Holds);
    finish.after = seconds(kForever);
    CHECK(ask(ends, {finish, turn}).verdict == Verdict::Violated);
  }
  SECTION("a step that is cut stays enabled") {
    finish.body = {{Do::Limit}};
    CHECK(ask(ends, {finish, turn}).verdict == Verdict::Holds);
  }
  SECTION("a loop can keep away from a strongly fair action") {
    finish.guard = is(n, 0);
    finish.strong = true;
    CHECK(ask(ends, {finish, turn}).verdict == Verdict::Holds);
    CHECK(ask(ends, {finish, turn}, {move(3, 2)}).length == 2U);
  }
  SECTION("an assumption need only be true in the end") {
    finish.guard = is(n, 2);
    CHECK(ask(ends, {finish}, {turn}).length == 0U);
    ends.assumption = is(n, 3);
    CHECK(ask(ends, {finish}, {turn}).length == 3U);
    ends.assumption = is(n, 2);
    CHECK(ask(ends, {finish}, {turn}).verdict == Verdict::Holds);
  }
}

TEST_CASE_METHOD(Sandbox, "the plain checker finds the shortest stem", "[plain]") {
  Property answered{.name = "answered", .claim = Claim::LeadsTo, .condition = done, .trigger = is(n, 2)};
  CHECK(ask(answered, {turn}).length == 0U);
  CHECK(ask(answered, {move(0, 3), move(0, 1), move(1, 2), move(2, 3)}).length == 3U);
  CHECK(ask({"passes", Claim::Eventually, is(n, 1)}, {move(0, 1), move(1, 2)}).verdict == Verdict::Holds);
  CHECK(ask({"returns", Claim::AlwaysEventually, is(n, 1)}, {move(0, 1), move(1, 2)}).length == 2U);
  const Property settles{"settles", Claim::EventuallyAlways, binary(n, Op::Greater, old(n))};
  CHECK(ask(settles, {move(0, 2), move(2, 1)}).verdict == Verdict::Holds);
  CHECK(ask(settles, {move(0, 2), move(2, 1)}, {move(1, 2)}).length == 1U);
}

TEST_CASE_METHOD(Sandbox, "the plain checker measures deadlines and rates", "[plain]") {
  const Property prompt{
      .name = "prompt", .claim = Claim::Deadline, .condition = is(n, 3), .trigger = is(n, 1), .allowed = 4};
  const Property turns{
      .name = "turns", .claim = Claim::Rate, .condition = truth(true), .action = "c.turn", .window = 8};
  const Property wraps{.name = "wraps", .claim = Claim::Rate, .condition = binary(n, Op::Less, old(n)), .window = 8};
  CHECK(ask(prompt, {turn}).worst_case == kForever);
  CHECK(ask(turns, {turn}).worst_case == kForever);
  CHECK(ask(prompt, {finish}).worst_case == 0);
  CHECK(ask(prompt, {finish}).vacuous);
  CHECK(ask(wraps, {finish}).vacuous);
  turn.after = seconds(1);
  turn.within = seconds(2);
  CHECK(ask(prompt, {turn}).worst_case == 4);
  CHECK(ask(prompt, {turn}).verdict == Verdict::Holds);
  CHECK(ask(turns, {turn}).worst_case == 9);
  CHECK(ask(wraps, {turn}).worst_case == 3);
}

TEST_CASE("the plain checker judges lassos", "[plain]") {
  Model model = shared_lock(false);
  const auto flaw = [&](const Run& run, std::size_t loop_start) {
    return flaw_in_lasso(run, loop_start, model, graph_of(model), model.properties[0]);
  };
  const std::string no_violation = "the run cannot go on fairly and violate the property";
  const Run greedy{{"worker[worker-1].take"}, {"worker[worker-1].give_back"}};
  CHECK(flaw(greedy, 0).empty());
  CHECK(flaw(greedy, 1) == "the loop does not close");
  CHECK(flaw(greedy, 2) == no_violation);
  CHECK(flaw({greedy[0], greedy[1], {"worker[worker-2].take"}, {"worker[worker-2].give_back"}}, 0) == no_violation);
  for (Action& action : model.actors[0].actions) action.within = seconds(0);
  CHECK(flaw(greedy, 0) == "time cannot pass in the loop");
  model = shared_lock(true);
  CHECK(flaw(greedy, 0) == no_violation);
}

TEST_CASE("the plain checker lists the actions that never fire", "[plain]") {
  CHECK(never_fired(graph_of(stuck_pull(Registry::Up, false))) ==
        std::vector<std::string>{"kubelet.pull_fails", "kubelet.retry"});
  CHECK(never_fired(graph_of(taint_delay({}))).empty());
}

}  // namespace
}  // namespace plain
