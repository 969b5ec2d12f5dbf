// The solve command, end to end.
#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace solving {
namespace {

using Catch::Contains;
using namespace support;

constexpr const char* kTaintDelay = SOURCE_ROOT "/tests/models/taint_delay.kr";
constexpr const char* kCrashLoop = SOURCE_ROOT "/tests/models/crash_loop.kr";
constexpr const char* kScaleDown = SOURCE_ROOT "/tests/models/scale_down.kr";

Json solved(const Words& target, const std::string& options, int status) {
  return report_of(Words{"solve"} + target + split(options), status);
}

Json solved_text(const std::string& model, const std::string& options, int status) {
  Folder folder;
  return solved({folder.write("model.kr", model)}, options, status);
}

void expect_between(const Json& report, const Json& min, const Json& max) {
  CHECK(report.at("solution").at("min") == min);
  CHECK(report.at("solution").at("max") == max);
  CHECK_FALSE(report.at("solution").contains("ranges"));
  CHECK(report.at("undecided").is_null());
}

void expect_delays(const Words& target) {
  const Json usual = solved(target, "--for delay", 0);
  expect_between(usual, 5000, nullptr);
  CHECK(usual.at("solution").at("parameter") == "delay");
  CHECK(usual.at("unbounded_is_safe") == false);
  const Json outside = usual.at("outside").at(0);
  CHECK(outside.at("values").at("delay") == 4000);
  CHECK(steps_of(property_in(outside, "no_pod_on_deleted_node")).back().at("time_ms") == 4000);
  CHECK(usual.at("stats").at("searches") < 10);

  expect_between(solved(target, "--for delay --set scheduler_lag=3s --set bind_latency=7s --set autoscaler_lag=2s", 0),
                 13000, nullptr);
  const Json none = solved(target, "--for delay --set scheduler_lag=unbounded", 1);
  CHECK(none.at("solution").is_null());
  CHECK(none.at("undecided").is_null());
  CHECK(property_in(none, "no_pod_on_deleted_node").at("verdict") == "violated");
}

TEST_CASE("the sleep after a taint must outlast the three lags", "[solve]") { expect_delays({kTaintDelay}); }

TEST_CASE("Slow: the library's autoscaler needs the same sleep", "[solve]") {
  expect_delays({"scale-down-race", "--variant", "taint-sleep-recheck"});
}

TEST_CASE("a value at which no property applies is safe", "[solve]") {
  const std::string model =
      "param k: 0..8 = 2\nvar x: 0..9\ncontroller a { action t when x < k { x += 1 } }\ninvariant ok when k > 3 { x < "
      "6 }\n";
  expect_between(solved_text(model, "--for k", 0), 0, 5);
  const Json two = solved_text(model + "invariant other { k != 1 }", "--for k --property ok --property other", 0);
  CHECK(two.at("solution").at("ranges") == Json::parse(R"([{"min": 0, "max": 0}, {"min": 2, "max": 5}])"));
  CHECK(two.at("outside").size() == 2);
}

TEST_CASE("a step with no multiple in the range is refused", "[solve]") {
  Folder folder;
  const std::string model = folder.write("model.kr", "param k: 1..3 = 1\nvar x: bool\ninvariant ok { x || k != 2 }");
  CHECK_THAT(refusal_of({"solve", model, "--for", "k", "--step", "5"}), Contains("multiple of the step"));
}

TEST_CASE("solve finds the condition between four durations", "[solve]") {
  const Json report =
      solved({kTaintDelay}, "--for delay --for scheduler_lag --for bind_latency --for autoscaler_lag", 0);
  CHECK(report.at("solution").at("condition") == "delay > scheduler_lag + bind_latency + autoscaler_lag");
  CHECK(report.at("outside").size() == 1);
}

TEST_CASE("the step decides how close to the border the answer comes", "[solve]") {
  expect_between(solved({kTaintDelay}, "--for delay --step 1ms", 0), 4001, nullptr);
  expect_between(solved({kTaintDelay}, "--for delay --step 3s", 0), 6000, nullptr);
  expect_between(solved({kTaintDelay}, "--for bind_latency --step 500ms", 0), 0, 2500);
}

TEST_CASE("a rate is solved for a parameter of the model, or for its own bound", "[solve]") {
  const Json report = solved({kCrashLoop}, "--for cap", 0);
  expect_between(report, 77000, nullptr);
  CHECK(property_in(report.at("outside").at(0), "restart_load").at("worst_case") == 7);
  expect_between(solved({kCrashLoop}, "--for allowed", 0), 5, nullptr);
}

TEST_CASE("safe values need not be one interval, and a far exception is found", "[solve]") {
  const Json report = solved_text(R"(
    param n = 1
    var hit: bool
    environment e { action strike when n == 3 || n == 1000000 { hit = true } }
    invariant spared { !hit })",
                                  "--for n", 0);
  CHECK(report.at("solution").at("ranges") ==
        Json::parse(R"([{"min": 0, "max": 2}, {"min": 4, "max": 999999}, {"min": 1000001, "max": null}])"));
}

TEST_CASE("a deadline and a witness bound a wait from both sides", "[solve]") {
  const std::string model = R"(
    param wait = 1s
    param promised = 20s
    var done: bool
    var interrupted: bool
    controller worker { action finish when !done after wait within wait + 2s { done = true } }
    environment user { action interrupt when !done after 9s { interrupted = true } }
    liveness prompt { !done leadsto done within promised }
    reachable can_interrupt { interrupted })";
  expect_between(solved_text(model, "--for wait", 0), 7000, 18000);
  expect_between(solved_text(model, "--for promised --property prompt", 0), 3000, nullptr);
  CHECK(solved_text(model, "--for wait --for promised --property prompt", 0).at("solution").at("condition") ==
        "promised >= wait + 2s");
}

TEST_CASE("a loop rules out every value at which it can repeat", "[solve]") {
  const Json report = solved_text(R"(
    param timeout = 1s
    var working: bool
    var done: bool
    controller client {
      action ask when !working && !done within 1s { working = true }
      action give_up when working after timeout { working = false }
    }
    environment server { action answer when working within 7s { working = false; done = true } }
    liveness answered { eventually done })",
                                  "--for timeout", 0);
  expect_between(report, 8000, nullptr);
  CHECK(property_in(report.at("outside").at(0), "answered").at("counterexample").at("loop_start").is_number());
}

TEST_CASE("a property can hold under every deadline, and not without one", "[solve]") {
  const Json report = solved_text(R"(
    param latency = 1s
    var done: bool
    environment server { action answer when !done within latency { done = true } }
    liveness answered { eventually done })",
                                  "--for latency", 0);
  expect_between(report, 0, nullptr);
  CHECK(report.at("unbounded_is_safe") == false);
}

TEST_CASE("cvc5 accepts the certificate of a solution", "[solve]") {
  const auto [model, parameter] = GENERATE(std::pair(kTaintDelay, "delay"), std::pair(kCrashLoop, "cap"));
  const Folder folder;
  solved({model, "--certificate", folder.path("proof.smt2")}, std::string("--for ") + parameter, 0);
  const Words answers = split(run({folder.path("proof.smt2")}, {.program = "cvc5"}).out);
  CHECK(answers.size() > 1);
  CHECK(answers == Words(answers.size(), "unsat"));
}

TEST_CASE("a value with which the model goes wrong is not safe", "[solve]") {
  const std::string model = R"(
    param size = 2
    var x: 0..5
    var y: 1..size
    environment e { action grow when x < size { x += 1 } }
    invariant counted { x <= size }
    reachable started { x == 1 })";
  const Json report = solved_text(model, "--for size", 0);
  expect_between(report, 1, 5);
  CHECK_THAT(report.at("outside").at(0).at("error").at("message").get<std::string>(), Contains("is empty"));
  CHECK(report.at("outside").at(1).at("error").at("code") == "model-error");
  expect_between(solved_text(model, "--for size --property started", 0), 1, 5);
}

TEST_CASE("a longer wait is not safe if it makes time stop", "[solve]") {
  const Json report = solved_text(R"(
    param wait = 1s
    var done: bool
    controller c { action go when !done after wait within 10s { done = true } }
    liveness finishes { eventually done })",
                                  "--for wait", 0);
  expect_between(report, 0, 10000);
  CHECK(report.at("outside").at(0).at("error").at("code") == "time-stops");
}

TEST_CASE("a parameter can be an initial value, and a cache starts with it", "[solve]") {
  expect_between(solved_text(R"(
    param first: 0..100 = 50
    var level: 0..100 = first
    controller c { watch seen = level }
    invariant in_band { c.seen >= 20 && level <= 70 })",
                             "--for first", 0),
                 20, 70);
}

TEST_CASE("what cannot be settled is undecided, and not safe", "[solve]") {
  const Json report = solved_text(R"(
    param most = 1
    var x: 0..most
    controller c { action count when x < most { x += 1 } }
    liveness ends { eventually x == most })",
                                  "--for most", 3);
  CHECK(report.at("solution").at("min") == 0);
  CHECK(report.at("solution").at("max").is_number());
  CHECK(report.at("undecided").at("max").is_null());
}

TEST_CASE("a size with a declared range is tried value by value", "[solve]") {
  expect_between(solved_text(R"(
    param workers: 1..5 = 2
    symmetric Worker[workers]
    var busy: set[Worker]
    environment e { action start(w: Worker) { busy.add(w) } }
    invariant light { busy.len() <= 3 })",
                             "--for workers", 0),
                 1, 3);
}

TEST_CASE("solve that is cut short is inconclusive", "[solve]") {
  const Json report = solved({kScaleDown}, "--for max_restarts --max-states 10", 3);
  CHECK(report.at("solution").is_null());
  CHECK_FALSE(report.at("undecided").is_null());
}

TEST_CASE("solve names what it cannot solve for", "[solve]") {
  const auto refusal = [](const Words& target, const std::string& options) {
    return refusal_of(Words{"solve"} + target + split(options));
  };
  CHECK_THAT(refusal({kScaleDown}, "--for fix"), Contains("cannot solve for 'fix'"));
  CHECK_THAT(refusal({kScaleDown}, "--for nodes"), Contains("cannot solve for nodes") && Contains("scale_down.kr:12"));
  CHECK_THAT(refusal({kTaintDelay}, "--for dely"), Contains("did you mean 'delay'"));
  CHECK_THAT(refusal({kTaintDelay}, "--for delay --for delay"), Contains("twice"));
  CHECK_THAT(refusal({kTaintDelay}, "--for delay --step 5"), Contains("--step must be a duration"));
  CHECK_THAT(refusal({kTaintDelay}, "--for delay --step 0s"), Contains("--step"));
  CHECK_THAT(refusal({kTaintDelay}, "--for delay --property nothing"), Contains("no property 'nothing'"));
  CHECK_THAT(refusal({kTaintDelay}, "--step 1s"), Contains("--for NAME"));
  CHECK_THAT(refusal({"scale-down-race"}, "--for max_replicas"), Contains("cannot solve for 'max_replicas'"));
}

}  // namespace
}  // namespace solving
