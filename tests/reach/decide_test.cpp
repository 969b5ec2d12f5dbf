#include "reach/asking.hpp"

namespace kr::reach {
namespace {

using Outcome = Answer::Kind;
using Numbers = std::vector<core::Int>;

constexpr const char* kClimb = R"(
var n: 0..1000000000
controller c {
  action up when n < 1000000000 { n += 1 }
  action reset when n > 0 { n = 0 }
}
invariant low { n < 1000 }
invariant far { n < 900000000 }
)";

// Only a relation between all three numbers shows that `c` keeps up.
constexpr const char* kLedger = R"(
var a: 0..1000000000
var b: 0..1000000000
var c: 0..2000000000
environment e {
  action first when a < 1000000000 && c < 2000000000 { a += 1
    c += 1 }
  action second when b < 1000000000 && c < 2000000000 { b += 1
    c += 1 }
}
invariant balanced { c != 1500000000 || a * 2 >= 1000000000 }
)";

constexpr const char* kMonitoredLoop = R"(
param cap = 5m
var crashed: bool
var on: bool
var seen: 0..7
environment world {
  action crash when !crashed { crashed = true }
  action open when !on { on = true }
  action close when on within 5m { on = false
    seen = 0 }
}
controller kubelet {
  var wait: 0s..cap
  action restart when crashed after wait within wait {
    crashed = false
    wait = min(max(2 * wait, 10s), cap)
    if on { seen += 1 }
  }
}
invariant few { seen <= 6 }
)";

// Whether `late` can be taken while `early` is still waiting.
Outcome race(const std::string& early, const std::string& late, const std::string& more = {}) {
  const std::string text = "var done: bool\nvar won: bool\nvar x: bool\ncontroller c {\naction early when !done " +
                           early + " { done = true }\naction late when !done " + late + " { won = true }\n" + more +
                           "\n}\ninvariant never { !won }";
  return ask(text, "never").kind;
}

bool passes(const std::string& actions, const std::string& given = "true", const Variation& variation = {}) {
  const std::string text = "param p = 1s\nvar a: bool\nvar b: bool\ncontroller c {\n" + actions +
                           "\n}\ninvariant some { a || b }\ninvariant given { " + given + " }";
  const Question question = question_about(text, "some", variation);
  Budget budget;
  return time_always_passes(question.model, question.assumption, budget);
}

TEST_CASE("reach: counters too large to list") {
  const std::string text = reference_model("scale_down");
  Variation large{.settings = {{"max_restarts", {"1000000000"}}}};
  CHECK(ask(text, "restart_count_monotonic", large).method == "induction");
  CHECK(ask(text, "no_pod_on_deleted_node", large).kind == Outcome::Unreachable);

  large.settings["fix"] = {"Recheck"};
  const Question question = question_about(text, "no_pod_on_deleted_node", large);
  Answer answer = answer_to(question);
  REQUIRE(answer.kind == Outcome::Reachable);
  REQUIRE(replay(question.model, answer.run));
  CHECK(core::evaluator(question.model.pool, answer.run.last())(question.goals.at(answer.goal).state) == 1);
  CHECK((!answer.shortest || answer.run.actions.size() == 7));
}

TEST_CASE("reach: a counter that has far to climb is refuted") {
  const Answer answer = ask(kClimb, "low");
  CHECK(answer.kind == Outcome::Reachable);
  CHECK(answer.goal == kViolation);
  CHECK(answer.run.actions.size() >= 1000);
}

TEST_CASE("reach: out of patience, it shows the step that breaks induction") {
  Question question = question_about(kClimb, "far");
  question.patience = 100;
  const Answer answer = answer_to(question);
  REQUIRE(answer.kind == Outcome::Unknown);
  REQUIRE(answer.obstacle);
  const core::Run obstacle = answer.obstacle.value_or(core::Run{});
  CHECK(obstacle.states == std::vector<core::State>{{899'999'999}, {900'000'000}});
  CHECK(answer.relevant == std::vector{0});
}

TEST_CASE("reach: it stops with the budget, whatever the arithmetic") {
  const std::string text = R"(
var x: 1..1000000
var y: 1..1000000
var z: 1..1000000
environment e {
  action a when x < 1000000 { x += 1 }
  action b when y < 1000000 { y += 1 }
  action c when z < 1000000 { z += 1 }
}
invariant fermat { x * x * x + y * y * y != z * z * z }
)";
  Budget budget({.time = 200});
  CHECK_THROWS_AS(decide(question_about(text, "fermat"), budget), Stopped);
}

TEST_CASE("reach: a lemma is used once proved, and a false one never") {
  const std::string both = "invariant lemma_sum { c == a + b }\ninvariant lemma_idle { a == 0 }";
  const Answer answer = ask(kLedger + both, "balanced");
  CHECK(answer.kind == Outcome::Unreachable);
  CHECK(answer.lemmas == std::vector<std::string>{"lemma_sum"});

  Question question = question_about(kClimb + std::string("invariant lemma_less { n < 800000000 }"), "far");
  question.patience = 200;
  CHECK(answer_to(question).kind == Outcome::Unknown);
}

TEST_CASE("reach: both ends of a wait are included") {
  CHECK(race("within 2s", "after 2s") == Outcome::Reachable);
  CHECK(race("within 2s", "after 2001ms") == Outcome::Unreachable);
  CHECK(race("within unbounded", "after 100h") == Outcome::Reachable);
}

TEST_CASE("reach: a clock restarts when its action is disabled") {
  const std::string flip = "action flip { x = !x }";
  CHECK(race("&& !x within 2s", "&& !x after 3s", flip) == Outcome::Unreachable);
  CHECK(race("&& !x within 2s", "after 3s", flip) == Outcome::Reachable);
}

TEST_CASE("reach: a deadline that shrinks stops time, but not steps") {
  const std::string shrink = "action shrink after 3s { x = true }";
  CHECK(race("within if x { 1s } else { unbounded }", "&& x", shrink) == Outcome::Reachable);
  CHECK(race("within if x { 1s } else { unbounded }", "&& x after 1ms", shrink) == Outcome::Unreachable);
}

TEST_CASE("reach: a step that fails has to wait its time") {
  const std::string text = R"(
param wait = 2s
var done: bool
var n: 0..1 = 1
controller c {
  action finish when !done within 2s { done = true }
  action overflow when !done after wait { n += 1 }
}
invariant any { n == 1 }
)";
  const Answer answer = ask(text, "any");
  CHECK(answer.kind == Outcome::Reachable);
  CHECK(answer.goal == kStepError);
  CHECK(answer.run.actions == std::vector{1});
  CHECK(ask(text, "any", {.settings = {{"wait", {"2001ms"}}}}).kind == Outcome::Unreachable);
}

TEST_CASE("reach: a condition between unknown durations") {
  const Variation open{.unknowns = {"delay", "scheduler_lag", "bind_latency", "autoscaler_lag"}};
  const auto given = [&](const std::string& relation) {
    const std::string assumption =
        "invariant given { delay " + relation + " scheduler_lag + bind_latency + autoscaler_lag }";
    return ask(reference_model("taint_delay") + assumption, "no_pod_on_deleted_node", open);
  };
  CHECK(given(">").kind == Outcome::Unreachable);
  const Answer answer = given(">=");
  REQUIRE(answer.kind == Outcome::Reachable);
  CHECK(answer.unknowns.at(0) == answer.unknowns.at(1) + answer.unknowns.at(2) + answer.unknowns.at(3));
}

TEST_CASE("reach: an unknown that is a range's end and a time bound") {
  const Variation open{.unknowns = {"cap"}};
  CHECK(ask(kMonitoredLoop + std::string("invariant given { cap > 76666ms }"), "few", open).kind ==
        Outcome::Unreachable);
  const Answer answer = ask(kMonitoredLoop + std::string("invariant given { cap >= 76666ms }"), "few", open);
  CHECK(answer.kind == Outcome::Reachable);
  CHECK(answer.unknowns == Numbers{76'666});
}

TEST_CASE("reach: whether time always passes") {
  CHECK(passes("action x when !a within 0s { a = true }\naction y when a { a = false }"));
  CHECK(passes("action x when !a within 0s { a = true }\naction y when a && !b within 0s { b = true }"));
  CHECK_FALSE(passes("action x when !a within 0s { a = true }\naction y when a within 0s { a = false }"));
  CHECK_FALSE(passes("action x when !a within 0s { b = !b }"));
  const std::string waits = "action x when !a after p within 2s { a = true }";
  CHECK(passes(waits, "p <= 2s", {.unknowns = {"p"}}));
  CHECK_FALSE(passes(waits, "p <= 3s", {.unknowns = {"p"}}));
}

}  // namespace
}  // namespace kr::reach
