// The library's counterexamples as scripts, in a world that merges none of their steps.
#include "evaluate/library.hpp"

#include <catch2/catch.hpp>

#include "check/check.hpp"
#include "language/compile/compile.hpp"
#include "runs/steer/steer.hpp"
#include "steer/scripts.hpp"

namespace steer_test {

TEST_CASE("Slow: steer: a scenario's counterexample leads to one in which every pod takes every step") {
  const kr::Files files;
  for (const kr::kube::ScenarioSummary& scenario : kr::kube::bundled_scenarios(files)) {
    const kr::kube::Subject subject = kr::kube::load({.targets = {scenario.name}}, files).at(0);
    const auto violated = std::ranges::find(subject.expectations, "violated", &kr::kube::Expectation::verdict);
    if (!subject.has_manifests || subject.operators || violated == subject.expectations.end()) continue;
    INFO(scenario.name << " " << violated->property);
    const kr::syntax::Program program = evaluate_test::program_of(subject, files);
    const kr::Inputs inputs = inputs_of(subject);
    const kr::core::Model model = kr::compile::compile(program, subject.settings, inputs, {.trusts_library = true});
    kr::Budget budget;
    const kr::check::Result checked =
        kr::check::check(model, {.properties = {violated->property}, .search = {.threads = 1}}, budget);

    kr::Settings detailed = subject.settings;
    detailed["detailed_pods"] = {"true"};
    kr::evaluate::World world(program, detailed, inputs, budget);
    const kr::steer::Aim aim = aim_along(model, violated->property, checked.properties.at(0).timelines.at(0));
    CHECK(kr::steer::steer(world, aim, budget).has_value());
  }
}

}  // namespace steer_test
