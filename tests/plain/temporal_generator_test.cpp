// The mix of temporal properties that the engine is compared on.
#include "plain/temporal_generator.hpp"

#include <catch2/catch.hpp>
#include <map>
#include <string>
#include <utility>

#include "plain/merits.hpp"
#include "plain/printer.hpp"

namespace plain {
namespace {

struct Census {
  std::map<Merit, int> merits;
  std::map<std::pair<Claim, Verdict>, int> verdicts;
  std::string text;
};

Census census_of(Family family) {
  constexpr std::uint32_t kSeeds = 48;
  Census census;
  for (std::uint32_t seed = 1; seed <= kSeeds; ++seed) {
    const Specimen specimen = generate_temporal(seed, family);
    const Findings findings = check(specimen.model, specimen.graph);
    if (findings.error) continue;
    census.text += print(specimen.model);
    const Appraiser appraiser(specimen);
    for (std::size_t i = 0; i < findings.answers.size(); ++i) {
      const Property& property = specimen.model.properties[i];
      if (!is_temporal(property.claim)) continue;
      ++census.verdicts[{property.claim, findings.answers[i].verdict}];
      for (const Merit merit : appraiser.merits(property, findings.answers[i])) ++census.merits[merit];
    }
  }
  return census;
}

void check_census(Family family, std::map<Merit, int> at_least) {
  at_least.insert({{Merit::Holds, 40},
                   {Merit::Vacuous, 4},
                   {Merit::Loops, 15},
                   {Merit::Rests, 5},
                   {Merit::LongStem, 10},
                   {Merit::NeedsFairness, 12},
                   {Merit::NeedsStrongFairness, 4},
                   {Merit::NeedsAssumption, 5},
                   {Merit::Unbounded, 8}});
  Census census = census_of(family);
  for (const auto& [merit, least] : at_least) {
    CAPTURE(merit);
    CHECK(census.merits[merit] >= least);
  }
  for (const Claim claim : {Claim::Eventually, Claim::LeadsTo, Claim::AlwaysEventually, Claim::EventuallyAlways,
                            Claim::Deadline, Claim::Rate}) {
    CAPTURE(claim);
    CHECK(census.verdicts[{claim, Verdict::Holds}] >= 3);
    CHECK(census.verdicts[{claim, Verdict::Violated}] >= 3);
  }
  for (const char* construct : {"strong action ", "strong step ", "environment ", "watch ", "limit ", "assuming ",
                                "\n  forall ", "steps {", "old("}) {
    INFO(construct);
    CHECK(census.text.find(construct) != std::string::npos);
  }
}

TEST_CASE("Slow: the generator's untimed temporal properties are varied", "[plain]") {
  check_census(Family::Untimed, {{Merit::FiniteAboveOne, 4}});
}

TEST_CASE("Slow: the generator's timed temporal properties are varied, and time matters to them", "[plain]") {
  check_census(Family::Timed, {{Merit::FiniteAboveOne, 20}, {Merit::TimeMatters, 30}, {Merit::NeedsTimeToPass, 6}});
}

}  // namespace
}  // namespace plain
