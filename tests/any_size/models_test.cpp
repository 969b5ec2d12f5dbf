// Each model in the folder says what to expect, in lines of the form "// expect SUBJECT: OUTCOME".
#include <filesystem>
#include <sstream>

#include "any_size/proving.hpp"

namespace proving {
namespace {

using kr::check::PropertyResult;
using kr::check::Verdict;

std::string model_text(const std::string& path) { return support::read_file(SOURCE_ROOT "/tests/" + path); }

std::map<std::string, std::string> expectations(const std::string& text) {
  const std::string lead = "// expect ";
  std::map<std::string, std::string> found;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line) && line.starts_with(lead);) {
    const size_t colon = line.find(": ");
    found[line.substr(lead.size(), colon - lead.size())] = line.substr(colon + 2);
  }
  return found;
}

std::string outcome_of(const PropertyResult& property) {
  if (property.verdict == Verdict::Violated) return "violated " + property.note;
  if (property.verdict == Verdict::Inconclusive) return "inconclusive";
  return property.vacuous ? "vacuous" : "proved";
}

std::map<std::string, std::string> outcomes(const std::string& text) {
  Source source(text);
  const kr::check::Result result = source.prove();
  if (result.error) return {{"error", result.error->diagnostic.message}};
  std::map<std::string, std::string> found;
  for (const PropertyResult& property : result.properties) {
    found[property.name] = outcome_of(property);
    if (property.proof) require_lemmas_hold(text, *property.proof);
  }
  require_cvc5_agrees(source.certificate);
  return found;
}

TEST_CASE("any size: each model comes out as it says") {
  for (const auto& file : std::filesystem::directory_iterator(SOURCE_ROOT "/tests/any_size/models")) {
    INFO(file.path());
    const std::string text = support::read_file(file.path());
    const auto expected = expectations(text);
    if (expected.contains("refusal")) {
      CHECK_THROWS_WITH(Source(text).prove(), Catch::Contains(expected.at("refusal")));
    } else {
      CHECK(outcomes(text) == expected);
    }
  }
}

TEST_CASE("Slow: any size: the barrier is proved with no lemma given") {
  const std::string text = model_text("models/scale_down.kr");
  Source source(text);
  const kr::check::Result result = source.prove();
  REQUIRE(result.properties.size() == 2);
  for (const PropertyResult& property : result.properties) {
    REQUIRE(outcome_of(property) == "proved");
    CHECK(property.proof.value().scope == "for any number of Node and Pod");
  }
  CHECK(!result.properties[0].proof.value().invariant.empty());
  require_lemmas_hold(text, result.properties[0].proof.value());
  require_cvc5_agrees(source.certificate);
}

TEST_CASE("Slow: any size: a violation is an ordinary timeline, and says at which sizes") {
  const kr::check::Result result = Source(model_text("models/scale_down.kr"), {{"fix", {"Recheck"}}}).prove();
  const PropertyResult& property = result.properties.at(0);
  CHECK(outcome_of(property) == "violated with 1 Node and 1 Pod (--set nodes=1 --set pods=1)");
  CHECK(property.timelines.at(0).steps.size() == 7);
  CHECK_THAT(result.assumptions.at(0), Catch::Contains("1 Node and 1 Pod"));
  CHECK(result.properties.at(1).verdict == Verdict::Holds);

  const kr::check::Result lock = Source(model_text("any_size/models/lock.kr"), {{"checked", {"false"}}}).prove();
  CHECK(outcome_of(lock.properties.at(0)) == "violated with 2 Worker");
}

TEST_CASE("Slow: any size: a delay is proved exactly if it outlasts the lags") {
  const std::string text = model_text("models/taint_delay.kr");
  Source source(text);
  const PropertyResult property = source.prove().properties.at(0);
  CHECK(property.proof.value().method == "induction with clocks");
  CHECK_THAT(property.rests_on, Catch::VectorContains(std::string("delay=5s")));
  require_lemmas_hold(text, property.proof.value());
  require_cvc5_agrees(source.certificate);
  CHECK(Source(text, {{"delay", {"4s"}}}).prove().verdict() == Verdict::Violated);
}

TEST_CASE("any size: what cannot be proved comes with the step that is in the way") {
  const PropertyResult property = Source(model_text("any_size/models/size_in_guard.kr")).prove().properties.at(1);
  CHECK_THAT(property.note, Catch::StartsWith("planner.federate may break it"));
  CHECK(property.obstacle.value().steps.at(0).id == "planner.federate");
}

TEST_CASE("any size: the user's invariants serve as lemmas, but only if they are inductive") {
  const std::string text = R"(
    symmetric Node[2]
    var a: 0..40
    var b: 0..80
    environment e { action raise when a < 40 { a += 1; b += 2 } }
    invariant even { b != 79 }
  )";
  const auto outcome = [&](const std::string& lemma) { return Source(text + lemma).prove().properties.at(0); };
  CHECK(outcome("").verdict == Verdict::Inconclusive);
  CHECK(outcome("optional invariant small { b < 9 }").verdict == Verdict::Inconclusive);
  CHECK(outcome("optional invariant twice { b == 2 * a }").proof.value().lemmas == std::vector<std::string>{"twice"});
}

TEST_CASE("any size: an interrupted run proves nothing") {
  const std::atomic<bool> interrupted = true;
  Source source(model_text("models/scale_down.kr"));
  const kr::check::Result result = source.prove({.interrupted = &interrupted});
  CHECK(result.stopped == "it was interrupted");
  CHECK(result.verdict() == Verdict::Inconclusive);
  CHECK(source.certificate.obligations() == 0);
}

TEST_CASE("any size: an encoding that disagrees with the core form gives no proof") {
  const std::string usual = "symmetric Node[2]\nvar up: set[Node]\nvar x: 0..2\ninvariant low { x < 2 }\n";
  const auto [encoded, compiled] = GENERATE(table<std::string, std::string>({
      {"environment e { action a(n: Node) { x = 1 } }", "environment e { action a(n: Node) { up.add(n) } }"},
      {"environment e { action a when x == 1 { x = 0 } }", "environment e { action a { x = 0 } }"},
      {"environment e { action a after 2s { x = 1 } }", "environment e { action a after 1s { x = 1 } }"},
      {"init { x = 1 }", "init { x = 0 }"},
  }));
  const Source other(usual + compiled);
  const kr::core::Family family = [&](const kr::Variation& variation) { return other.compile(variation); };
  const kr::syntax::Program program = kr::syntax::parse_program("model.kr", usual + encoded);
  kr::Budget budget;
  CHECK_THROWS_AS(kr::any_size::prove(program, {}, family, {.properties = {"low"}}, budget, nullptr),
                  kr::InternalError);
}

}  // namespace
}  // namespace proving
