// The evaluator against the compiled model, on seeded random walks.
#include "driver/exact/exact.hpp"
#include "evaluate/library.hpp"
#include "evaluate/twins.hpp"
#include "language/syntax/program.hpp"
#include "plain/printer.hpp"
#include "plain/temporal_generator.hpp"
#include "support/seeds.hpp"

namespace evaluate_test {
namespace {

int compare(const kr::syntax::Program& program, const kr::Settings& settings, const kr::Inputs& inputs, int runs,
            int steps, const kr::Variation& variation = {}) {
  kr::core::Model model = kr::compile::compile(program, settings, inputs, variation);
  return Twins(program, settings, inputs, std::move(model)).compare(support::first_seed(), runs, steps);
}

bool compiles(const kr::Path& file, const kr::Files& files) {
  try {
    kr::compile::compile(kr::syntax::load_program({file}, files));
    return true;
  } catch (const kr::InputError&) {
    return false;
  }
}

}  // namespace

TEST_CASE("evaluate: a world steps as the language's test models do") {
  const kr::Files files;
  int steps = 0;
  for (const kr::Path& file : files.list({SOURCE_ROOT "/tests/language"})) {
    if (file.name.extension() != ".kr" || !compiles(file, files)) continue;
    INFO(file.name.string());
    CHECK_NOTHROW(steps += compare(kr::syntax::load_program({file}, files), {}, {}, 4, 20));
  }
  CHECK(steps > 1000);
}

TEST_CASE("evaluate: a world steps as random models do") {
  int steps = 0;
  for (std::uint32_t seed = support::first_seed(); seed < support::first_seed() + support::model_count(24); ++seed) {
    const plain::Family family = seed % 2 == 0 ? plain::Family::Timed : plain::Family::Untimed;
    const std::string text =
        plain::print((seed % 8 < 2 ? plain::generate_temporal : plain::generate)(seed, family).model);
    INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1\n" << text);
    steps += compare(kr::syntax::parse_program("random.kr", text), {}, {}, 4, 25);
  }
  CHECK(steps > 0);
}

TEST_CASE("Slow: evaluate: a world steps as the bundled scenarios do") {
  const kr::Files files;
  int steps = 0;
  for (const kr::kube::ScenarioSummary& scenario : kr::kube::bundled_scenarios(files)) {
    for (const kr::kube::Subject& subject :
         kr::kube::load({.targets = {scenario.name}, .every_variant = true}, files)) {
      INFO(scenario.name << " " << subject.variant);
      steps += compare(program_of(subject, files), subject.settings, inputs_of(subject), 2, 50,
                       kr::driver::fitted_to(subject, {.trusts_library = true}));
    }
  }
  CHECK(steps > 1000);
}

}  // namespace evaluate_test
