// Each method by itself, since the first usually leaves nothing to the others, and the proofs that they make.
#include "proof/reach/proof.hpp"

#include "proof/reach/guesser.hpp"
#include "proof/reach/patterns.hpp"
#include "proof/reach/runs.hpp"
#include "reach/asking.hpp"

namespace kr::reach {
namespace {

// The names are awkward in SMT-LIB, and `abs` never takes most of its values.
constexpr const char* kShifter = R"(
var abs: 0..9
var select: [0..1]bool
controller c {
  action first when !select[0] after 1s { select[0] = true }
  action second when select[0] && !select[1] { select[1] = true }
  action third when select[1] && abs == 0 { abs = if select[0] { 1 } else { 2 } }
}
invariant not_two { abs != 2 }
invariant not_one { abs != 1 }
)";

struct Workbench {
  Workbench(const std::string& text, const std::string& claim)
      : question(question_about(text, claim)),
        system(question.model, core::kTrue, std::vector<bool>(question.model.actions.size(), true)),
        target(system.meets(question.goals[kViolation])),
        proof(system, target),
        unrolling(system) {}

  Inquiry inquiry() { return {unrolling, proof.known(unrolling), target, budget}; }

  Finding use(const std::string& method) {
    if (method == "Spacer") return ask_spacer(inquiry());
    return method == "guesses" ? Guesser(system, target).run(inquiry()) : search_bounded(inquiry(), target, true);
  }

  Budget budget;
  Question question;
  System system;
  Expr target;
  Proof proof;
  Unrolling unrolling;
};

support::Words cvc5_on(const std::string& text, const support::Words& options = {}) {
  using support::operator+;
  support::Folder folder;
  const support::Outcome outcome =
      support::run(support::Words{"cvc5", folder.write("proof.smt2", text)} + options, {.program = "/usr/bin/env"});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return support::split(outcome.out);
}

smt::Certificate certificate_for(Question question) {
  question.certify = true;
  const Answer answer = answer_to(std::move(question));
  REQUIRE(answer.kind == Answer::Kind::Unreachable);
  return answer.certificate;
}

TEST_CASE("reach: each method proves and refutes") {
  const std::string method = GENERATE("guesses", "k-induction", "Spacer");
  CAPTURE(method);
  Workbench safe(kShifter, "not_two");
  const Finding finding = safe.use(method);
  REQUIRE(finding.invariant);
  safe.proof.add("it holds", finding.invariant.value_or(safe.unrolling.at(core::kTrue)), finding.depth);
  smt::Certificate certificate;
  CHECK(safe.proof.stands(safe.unrolling, &certificate));
  CHECK(certificate.obligations() == 4 + finding.depth);
  CHECK(cvc5_on(certificate.text()) == support::Words(certificate.obligations(), "unsat"));

  Workbench unsafe(kShifter, "not_one");
  const Trace trace = unsafe.use(method).trace.value_or(Trace{});
  REQUIRE(trace.steps.size() == 3);
  CHECK(trace.steps[0].delay >= 1000);
  CHECK(run_along(unsafe.system, trace, unsafe.question.goals).run.actions == std::vector{0, 1, 2});
}

TEST_CASE("reach: a proof with a gap does not stand") {
  Workbench bench(kShifter, "not_one");
  SECTION("safety") {}
  SECTION("initiation") { bench.proof.add("nothing", bench.unrolling.at(core::kFalse)); }
  SECTION("consecution") { bench.proof.add("safe", !bench.unrolling.at(bench.target)); }
  SECTION("a base case") { bench.proof.add("safe", !bench.unrolling.at(bench.target), 5); }
  CHECK_FALSE(bench.proof.stands(bench.unrolling, nullptr));
}

TEST_CASE("reach: numbers that move in step are noticed") {
  Workbench bench(R"(
var x: 0..1000000
var y: 0..2000000
environment e {
  action both when x < 1000000 { x += 1
    y += 2 }
}
invariant even { y != 777777 }
)",
                  "even");
  Samples samples(bench.system, bench.target);
  samples.add_start({0, 0, 0});
  samples.spread(100, bench.budget);
  Expr all = core::kTrue;
  for (const Expr pattern : patterns_in(bench.system, samples)) all = bench.system.pool.both(all, pattern);
  bench.proof.add("the patterns hold", bench.unrolling.at(all));
  CHECK(bench.proof.stands(bench.unrolling, nullptr));
}

TEST_CASE("reach: cvc5 accepts the certificates") {
  const Variation three{.settings = {{"nodes", {"3"}}, {"pods", {"3"}}, {"max_restarts", {"1000000000"}}}};
  const std::string timed = reference_model("taint_delay") + "invariant given { delay > 4s }";
  for (const smt::Certificate& certificate :
       {certificate_for(question_about(reference_model("scale_down"), "no_pod_on_deleted_node", three)),
        certificate_for(question_about(timed, "no_pod_on_deleted_node", {.unknowns = {"delay"}}))}) {
    const support::Words all_unsat(certificate.obligations(), "unsat");
    CHECK(all_unsat.size() >= 5);
    CHECK(cvc5_on(certificate.text()) == all_unsat);
    CHECK(cvc5_on(certificate.text(), {"--incremental"}) == all_unsat);
  }
}

TEST_CASE("reach: a certificate covers the ranges that were narrowed") {
  Question question = question_about(kShifter, "not_two");
  const std::string text = certificate_for(question).text();
  CHECK_THAT(text,
             Catch::Contains("No step of the whole model leaves those ranges") && Catch::Contains("|select[0]@0|"));
  question.reduce = false;
  CHECK_THAT(certificate_for(question).text(), !Catch::Contains("those ranges"));
}

TEST_CASE("reach: cvc5 rejects a certificate that has been tampered with") {
  std::string text = certificate_for(question_about(reference_model("taint_delay"), "no_pod_on_deleted_node")).text();
  for (size_t at = 0; (at = text.find(" 5000", at)) != std::string::npos;) text.replace(at, 5, " 3000");
  CHECK_THAT(cvc5_on(text), Catch::VectorContains(std::string("sat")));
}

}  // namespace
}  // namespace kr::reach
