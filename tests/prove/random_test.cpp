// Proofs against the search, on random models. KUBERACE_RANDOM_MODELS says how many of each family to try, and
// KUBERACE_RANDOM_SEED where to begin.
#include <catch2/catch.hpp>

#include "check/check.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "plain/generator.hpp"
#include "plain/printer.hpp"
#include "proof/prove/prove.hpp"
#include "support/seeds.hpp"

namespace proving {
namespace {

using kr::check::PropertyResult;
using kr::check::Result;
using kr::check::Verdict;

struct Tally {
  int proved = 0;
  int refuted_by_z3 = 0;
  int errors = 0;
  int undecided = 0;
};

void compare_property(const PropertyResult& checked, const PropertyResult& found, Tally& tally) {
  INFO(found.name);
  if (found.verdict == Verdict::Inconclusive) {
    ++tally.undecided;
    return;
  }
  CHECK(std::string(name_of(found.verdict)) == name_of(checked.verdict));
  CHECK(found.proof.has_value() == (found.verdict == Verdict::Holds));
  CHECK((!found.vacuous || checked.vacuous));
  if (found.proof) ++tally.proved;
  if (found.timelines.empty() || checked.timelines.empty()) return;
  const kr::trace::Timeline& timeline = found.timelines.front();
  if (!timeline.steps.empty()) ++tally.refuted_by_z3;
  if (timeline.shortest) CHECK(timeline.steps.size() <= checked.timelines.front().steps.size());
}

void compare_on(const std::string& text, bool reduce, bool guided, Tally& tally) {
  const kr::syntax::Program program = kr::syntax::parse_program("random.kr", text);
  const kr::core::Family family = [&](const kr::Variation& variation) {
    return kr::compile::compile(program, {}, {}, variation);
  };
  const kr::core::Model model = family({});
  // The explorer gets no first look, so whatever takes a step is the prover's to find.
  kr::prove::Options options{.check = {.reduce = false, .search = {.threads = 1}}, .first_look = 0, .patience = 2000};
  if (!guided) options.most_listed = 0;
  for (const kr::core::Property& property : model.properties) {
    if (property.kind == kr::core::PropertyKind::Invariant) options.check.properties.push_back(property.name);
  }
  if (options.check.properties.empty()) return;

  kr::Budget budget;
  // With coverage the search does not end early, and so meets any error.
  kr::check::Options thorough = options.check;
  thorough.coverage = true;
  const Result checked = kr::check::check(model, thorough, budget);
  options.check.reduce = reduce;
  Result found;
  REQUIRE_NOTHROW(found = kr::prove::prove(model, family, options, budget));
  CHECK(found.stopped.empty());
  if (found.error) {
    CHECK(checked.error);
    ++tally.errors;
  } else if (checked.error) {
    const bool time_stops = checked.error->diagnostic.code == "time-stops";
    const auto admits_it = [](const std::string& line) { return line.starts_with("Time never stops"); };
    for (const PropertyResult& property : found.properties)
      CHECK((!property.proof || (time_stops && std::ranges::any_of(found.assumptions, admits_it))));
  } else {
    for (size_t index = 0; index < found.properties.size(); ++index) {
      compare_property(checked.properties.at(index), found.properties[index], tally);
      if (found.properties[index].proof && found.limits_reached.empty()) CHECK(checked.limits_reached.empty());
    }
  }
}

void compare_family(plain::Family family) {
  const std::uint32_t first = support::first_seed();
  const std::uint32_t count = support::model_count(8);
  const bool guided = GENERATE(false, true);
  CAPTURE(guided);
  Tally tally;
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    const std::string text = plain::print(plain::generate(seed, family).model);
    INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1\n" << text);
    compare_on(text, seed % 4 != 0, guided, tally);
  }
  if (count < 8) return;
  CAPTURE(tally.proved, tally.refuted_by_z3, tally.errors, tally.undecided);
  CHECK(tally.proved > 0);
  CHECK(tally.refuted_by_z3 > 0);
  CHECK(tally.undecided < tally.proved + tally.refuted_by_z3);
}

TEST_CASE("prove never contradicts check on random untimed models", "[prove][random]") {
  compare_family(plain::Family::Untimed);
}

TEST_CASE("prove never contradicts check on random timed models", "[prove][random]") {
  compare_family(plain::Family::Timed);
}

}  // namespace
}  // namespace proving
