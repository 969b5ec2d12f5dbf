// `kuberace prove`, end to end.
#include <catch2/catch.hpp>
#include <filesystem>

#include "support/program.hpp"

namespace proving {
namespace {

using Catch::Contains;
using namespace support;

const std::string kScaleDown = SOURCE_ROOT "/tests/models/scale_down.kr";
const std::string kTaintDelay = SOURCE_ROOT "/tests/models/taint_delay.kr";
const std::string kSquares = SOURCE_ROOT "/tests/prove/squares.kr";
const std::string kSquaresLemma = SOURCE_ROOT "/tests/prove/squares_lemma.kr";

// Two counters in step, too long to list.
constexpr const char* kPair = R"(
const top = 1000000000
var a: 0..top
var b: 0..top
controller pair { action grow when a < top && b < top { a += 1
  b += 1 } }
)";

// Leaves everything to Z3.
const Words kNoLook{"--max-states", "1"};

class Scratch {
 public:
  Words prove(const std::string& text) { return {"prove", folder.write("model.kr", text)}; }
  [[nodiscard]] std::string certificate() const { return folder.path("proof.smt2"); }

  Folder folder;
};

Json expect_proved(const Json& report, const std::string& name) {
  const Json property = property_in(report, name);
  REQUIRE(property.at("verdict") == "holds");
  CHECK(property.at("obstacle").is_null());
  CHECK_FALSE(property.at("proof").at("method").get<std::string>().empty());
  return property.at("proof");
}

void expect_accepted_by_cvc5(const std::string& certificate) {
  const std::string text = read_file(certificate);
  size_t obligations = 0;
  for (size_t at = text.find("(check-sat)"); at != std::string::npos; at = text.find("(check-sat)", at + 1))
    ++obligations;
  const Outcome outcome = run({"cvc5", certificate}, {.program = "/usr/bin/env"});
  INFO(outcome.err);
  CHECK(obligations > 0);
  CHECK(split(outcome.out) == Words(obligations, "unsat"));
}

TEST_CASE_METHOD(Scratch, "prove: restart counts never fall, with a billion restarts", "[prove]") {
  const Json report = report_of(Words{"prove", kScaleDown, "--certificate", certificate()} +
                                    split("--property restart_count_monotonic --set nodes=3 --set pods=3 "
                                          "--set max_restarts=1000000000"),
                                0);
  CHECK(expect_proved(report, "restart_count_monotonic").at("scope").is_null());
  CHECK(report.at("stats").at("exhaustive") == false);
  expect_accepted_by_cvc5(certificate());
}

TEST_CASE_METHOD(Scratch, "Slow: prove: today's kubelet, for any number of restarts", "[prove]") {
  const Json report =
      report_of(split("prove restart-count --variant current --property restart_count_monotonic --certificate") +
                    Words{certificate()},
                0);
  CHECK(expect_proved(report, "restart_count_monotonic").at("scope") == "for any max_restarts");
  expect_accepted_by_cvc5(certificate());
}

TEST_CASE_METHOD(Scratch, "Slow: prove: the barrier is right at any size, and what shows it can be pasted", "[prove]") {
  const Words command{"prove", kScaleDown, "--property", "no_pod_on_deleted_node", "--any-size"};
  const Json proof =
      expect_proved(report_of(command + Words{"--certificate", certificate()}, 0), "no_pod_on_deleted_node");
  CHECK_THAT(proof.at("scope"), Contains("any number"));
  expect_accepted_by_cvc5(certificate());

  REQUIRE_FALSE(proof.at("invariant").empty());
  std::string model = read_file(kScaleDown);
  for (const Json& line : proof.at("invariant")) model += line.get<std::string>() + '\n';
  report_of({"check", folder.write("pasted.kr", model)}, 0);
}

TEST_CASE_METHOD(Scratch, "Slow: prove: the autoscaler's wait outlasts the lags", "[prove]") {
  const Words command = split("prove scale-down-race --variant taint-sleep-recheck --property no_pod_on_deleted_node");
  const Json report = report_of(command + Words{"--strict", "--certificate", certificate()}, 0);
  CHECK(expect_proved(report, "no_pod_on_deleted_node").at("scope") == "for any max_restarts");
  expect_accepted_by_cvc5(certificate());
  report_of(command + split("--set delay=4s"), 1);
}

TEST_CASE("Slow: prove: a mended reconciler, with its errors and limits", "[prove]") {
  const Words command{"prove", SOURCE_ROOT "/models/scenarios/operators/rabbitmq-782/scenario.yaml"};
  expect_proved(report_of(command + split("--variant fixed --property ends_the_same --strict"), 0), "ends_the_same");
}

TEST_CASE("prove: looking again is refuted as check refutes it", "[prove]") {
  const Words options = Words{kScaleDown} + split("--property no_pod_on_deleted_node --set fix=Recheck");
  const Json checked = report_of(Words{"check"} + options, 1).at("properties").at(0);
  const Json refuted = report_of(Words{"prove"} + options, 1).at("properties").at(0);
  CHECK(refuted.at("counterexample") == checked.at("counterexample"));
  CHECK(refuted.at("shortest") == true);
  CHECK(refuted.at("proof").is_null());
  CHECK(steps_of(report_of(Words{"prove", "--any-size"} + options, 1).at("properties").at(0)).size() == 7);
}

TEST_CASE("prove: Z3's own counterexample is timed and certified", "[prove]") {
  const Json report = report_of(Words{"prove", kTaintDelay, "--set", "delay=4s"} + kNoLook, 1);
  const Json property = property_in(report, "no_pod_on_deleted_node");
  CHECK(property.at("certified") == true);
  CHECK(steps_of(property).back().at("text") == "deletes node-1");
  CHECK(steps_of(property).back().at("time_ms") >= 4000);
  CHECK((steps_of(property).size() == 7 || property.at("shortest") == false));
}

TEST_CASE("prove: a scenario's counterexample blames its object", "[prove]") {
  const Json property = report_of(split("prove restart-count --variant stale-reference"), 1).at("properties").at(0);
  CHECK(property.at("offenders").size() == 1);
}

TEST_CASE_METHOD(Scratch, "prove: manifests are proved part by part, and every offender is named", "[prove]") {
  const auto pod = [](const std::string& name, const std::string& policy) {
    return "---\napiVersion: v1\nkind: Pod\nmetadata: { name: " + name + " }\nspec: { restartPolicy: " + policy +
           ", containers: [{ name: main, image: app }] }\n";
  };
  const Words command = Words{"prove", folder.write("pods.yaml", pod("one", "Always") + pod("two", "OnFailure"))} +
                        split("--fault container-crash --property restart_count_monotonic");
  const Json report = report_of(command, 0);
  CHECK(report.at("stats").at("parts") == 2);
  CHECK(expect_proved(report, "restart_count_monotonic").at("scope") == "for any max_restarts");
  CHECK(report_of(command + split("--fault node-reboot"), 1).at("properties").at(0).at("offenders").size() == 2);
}

TEST_CASE_METHOD(Scratch, "prove: only prove says proved, and only of invariants", "[prove]") {
  const std::string file = prove(std::string(kPair) + "invariant level { a == b }\nreachable moves { a > 0 }").at(1);
  const Outcome outcome = run({"prove", file});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("PROVED level   by ") && Contains("left to 'kuberace check':\n  moves\n"));
  CHECK(report_of({"prove", file}, 0).at("left_to_check") == Json{"moves"});
  CHECK_THAT(run({"check", kScaleDown}).out, Contains("HOLDS") && !Contains("proved", Catch::CaseSensitive::No));

  CHECK_THAT(refusal_of({"prove", file, "--property", "moves"}), Contains("not-an-invariant") && Contains("moves"));
  CHECK_THAT(refusal_of({"prove", file, "--property", "levle"}), Contains("did you mean 'level'"));
  CHECK_THAT(refusal_of(prove(std::string(kPair) + "reachable moves { a > 0 }")),
             Contains("no invariant") && Contains("moves"));
  CHECK_THAT(refusal_of(split("prove restart-count --any-size")), Contains("--any-size") && Contains("manifests"));
}

TEST_CASE_METHOD(Scratch, "prove: what is unknown shows the step that breaks induction", "[prove]") {
  folder.write("proof.smt2", "from an earlier run");
  const Outcome outcome = run({"prove", kSquares, "--timeout", "2s", "--certificate", certificate()});
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.out, Contains("INCONCLUSIVE halfway") && Contains("n = 499999") &&
                              Contains("adder  goes on to 500000") && Contains("That breaks halfway.") &&
                              Contains("optional invariant"));
  CHECK_THAT(outcome.err, Contains("nothing was proved"));
  CHECK_FALSE(std::filesystem::exists(certificate()));
}

TEST_CASE("prove: a lemma in a second file completes the proof", "[prove]") {
  const Json report = report_of({"prove", kSquares, kSquaresLemma}, 0);
  CHECK(expect_proved(report, "halfway").at("lemmas") == Json{"is_square"});
  CHECK(report.at("properties").size() == 1);
}

TEST_CASE_METHOD(Scratch, "prove: a false lemma proves nothing, and spoils nothing", "[prove]") {
  const Words command = prove(std::string(kPair) +
                              "optional invariant wish { a < 3 }\ninvariant small { b < 5 }\n"
                              "invariant level { a == b }");
  const Json report = report_of(command + kNoLook, 1);
  CHECK(steps_of(property_in(report, "small")).size() == 5);
  CHECK(expect_proved(report, "level").at("lemmas").empty());
}

TEST_CASE_METHOD(Scratch, "prove: a reachable error is reported with its trace", "[prove]") {
  const Words command = prove(std::string(kPair) + R"(
var spare: 0..3
controller other { action grow { spare += 1 } }
invariant level { a == b })");
  for (const Words& look : {Words{}, kNoLook}) {
    CHECK_THAT(refusal_of(command + look),
               Contains("model-error") && Contains("4 is outside the range") && Contains("The last step fails."));
  }
}

TEST_CASE_METHOD(Scratch, "prove: an error that is not ruled out leaves the verdict open", "[prove]") {
  const Words command = prove(read_file(kSquares) + R"(
var quotient: 0..1
controller divider { action divide when n == 500000 && square != 250000000000 { quotient = 1 / quotient } }
invariant ascends { n >= old(n) })");
  const Json property = report_of(command + split("--property ascends --timeout 2s"), 3).at("properties").at(0);
  CHECK(property.at("proof").is_null());
  CHECK_THAT(property.at("note"), Contains("error"));
  CHECK_THAT(property.at("obstacle").at("outcome"), Contains("That is an error") && Contains("zero"));
}

TEST_CASE_METHOD(Scratch, "prove: a scope limit is reported unless it is ruled out", "[prove]") {
  const auto with_limit = [&](const std::string& condition) {
    return prove(std::string(kPair) + "controller other { action cut when " + condition +
                 " { limit \"no room\" } }\ninvariant level { a == b }") +
           kNoLook;
  };
  CHECK(report_of(with_limit("a != b") + Words{"--strict"}, 0).at("limits_reached").empty());
  CHECK(report_of(with_limit("a == 3"), 0).at("limits_reached") == Json{"no room"});
  CHECK_THAT(run(with_limit("a == 3")).out, Contains("within the scope limits"));
  report_of(with_limit("a == 3") + Words{"--strict"}, 3);
  CHECK_THAT(report_of(with_limit("a == top") + split("--strict --timeout 2s"), 3).at("limits_reached").dump(),
             Contains("no room (not ruled out)"));
}

TEST_CASE_METHOD(Scratch, "prove: nothing is proved by a cut step that stops time", "[prove]") {
  const Words command = prove(R"(var rung: bool
controller c {
  action create within 1s { limit "no room" }
  action ring after 2s { rung = true }
}
invariant quiet { !rung })");
  CHECK(property_in(report_of(command, 3), "quiet").at("verdict") == "inconclusive");
  report_of(command + kNoLook, 3);
}

TEST_CASE_METHOD(Scratch, "prove: a trigger that is proved never to occur is vacuous", "[prove]") {
  const std::string idle = std::string(kPair) + "invariant idle { a > b implies a == 7 }\n";
  CHECK(report_of(prove(idle) + kNoLook, 3).at("properties").at(0).at("vacuous") == true);
  const Json report = report_of(prove(idle + "invariant busy { a > 2 implies b > 2 }") + kNoLook, 0);
  CHECK(property_in(report, "idle").at("vacuous") == true);
  CHECK(property_in(report, "busy").at("vacuous") == false);
}

TEST_CASE_METHOD(Scratch, "prove: time that may stop is an assumption", "[prove]") {
  const std::string level = std::string(kPair) + "invariant level { a == b }\n";
  CHECK_THAT(report_of(prove(level) + kNoLook, 0).at("assumptions").dump(), !Contains("Time never stops"));
  const Words stalls = prove(level + "controller late { action stall when a == top after 2s within 1s { } }");
  CHECK_THAT(report_of(stalls + kNoLook, 0).at("assumptions").dump(), Contains("Time never stops"));
}

TEST_CASE_METHOD(Scratch, "prove: a scope parameter is left open unless it is set", "[prove]") {
  const std::string model = R"(
scope param most: 1..1000000 = 3
var n: 0..most
var lit: bool
controller counter { action grow when n < most { n += 1 } }
controller lamp { action light { lit = true } }
)";
  const Words bounded = prove(model + "invariant bounded { n <= most }");
  CHECK(expect_proved(report_of(bounded, 0), "bounded").at("scope") == "for any most");
  CHECK(expect_proved(report_of(bounded + split("--set most=5"), 0), "bounded").at("scope").is_null());

  const Words small = prove(model + "invariant small { n < 6 }");
  report_of({"check", small.at(1)}, 0);
  const Json counterexample = report_of(small, 1).at("properties").at(0).at("counterexample");
  CHECK(counterexample.at("steps").size() == 6);
  CHECK(std::stoi(counterexample.at("start").at("most").get<std::string>()) >= 6);
}

TEST_CASE_METHOD(Scratch, "prove: a scope parameter that has to stay as it is is named", "[prove]") {
  const Words table = prove(R"(
scope param cells = 2
var lit: [1..cells]bool
controller lamp { action light(i: 1..cells) { lit[i] = true } }
invariant stays { old(lit[1]) implies lit[1] })");
  CHECK(expect_proved(report_of(table, 0), "stays").at("scope") == "only for cells=2, which cannot be left open");

  const Words hard = prove(R"(
scope param last: 1..1000000 = 3
var n: 0..last
var square: 0..1000000000000
controller adder { action add when n < last { square = min(square + 2 * n + 1, 1000000000000)
  n += 1 } }
invariant halfway { n != 500000 || square == 250000000000 })");
  CHECK_THAT(run(hard + split("--timeout 3s")).out, Contains("PROVED halfway") && Contains("only for last=3, as Z3"));
}

TEST_CASE_METHOD(Scratch, "prove: Ctrl-C keeps what was decided", "[prove]") {
  const Words command = prove(read_file(kSquares) + "invariant small { n < 2 }");
  Process process(command + split("--format json --timeout 1m --max-states 100"), {.terminal = true});
  REQUIRE(process.await("halfway"));
  process.interrupt();
  const Outcome outcome = process.finish();
  CHECK(outcome.status == 1);
  const Json report = Json::parse(outcome.out);
  CHECK_THAT(report.at("stopped"), Contains("interrupted"));
  CHECK(property_in(report, "halfway").at("verdict") == "inconclusive");
  CHECK(property_in(report, "small").at("verdict") == "violated");
}

TEST_CASE("prove: too little memory is inconclusive", "[prove]") {
  CHECK_THAT(report_of({"prove", kSquares, "--max-memory", "1Mi"}, 3).at("stopped"), Contains("--max-memory"));
}

TEST_CASE_METHOD(Scratch, "prove: a certificate needs a place, and never replaces a model", "[prove]") {
  CHECK_THAT(refusal_of({"prove", kSquares, "--certificate", folder.path("missing/proof.smt2")}),
             Contains("unwritable-output"));
  const std::string model = prove(kPair).at(1);
  CHECK_THAT(refusal_of({"prove", kSquares, "--certificate", model}), Contains("unwritable-output"));
  CHECK(read_file(model) == kPair);
}

}  // namespace
}  // namespace proving
