// The encoding agrees with the core form, and no proof of a random model is contradicted at sizes 1 to 4.
// KUBERACE_RANDOM_MODELS says how many to try, and KUBERACE_RANDOM_SEED where to begin.
#include <cstdlib>

#include "any_size/proving.hpp"
#include "plain/generator.hpp"
#include "plain/printer.hpp"
#include "proof/any_size/instance.hpp"
#include "support/seeds.hpp"

namespace proving {
namespace {

// Gives `test` each model that the encoding does not refuse, which must be most of them.
void for_random_models(std::uint32_t usually, const std::function<void(const std::string&)>& test) {
  const std::uint32_t first = support::first_seed();
  const std::uint32_t count = support::model_count(usually);
  std::uint32_t refused = 0;
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    const std::string text = print(generate(seed, seed % 2 == 1 ? plain::Family::Timed : plain::Family::Untimed).model);
    INFO("seed " << seed << "\n" << text);
    try {
      test(text);
    } catch (const kr::InputError& error) {
      if (error.diagnostic().code != "any-size") FAIL(error.what());
      ++refused;
    } catch (const kr::InternalError& error) {
      FAIL_CHECK(error.what());
    }
  }
  CHECK(refused <= count / 4);
}

kr::Variation with_members(const Source& source, int members) {
  kr::Variation variation;
  for (const kr::core::SymmetricType& type : source.compile().symmetric) variation.sizes[type.name] = members;
  return variation;
}

void require_agreement(const std::string& text, std::initializer_list<std::optional<int>> sizes) {
  const Source source(text);
  const kr::syntax::Program program = kr::syntax::parse_program("model.kr", text);
  kr::any_size::System system(program, {});
  kr::Budget budget;
  for (const std::optional<int> members : sizes) {
    kr::any_size::Instance instance(system,
                                    members ? source.compile(with_members(source, *members)) : source.compile());
    instance.confirm_steps(budget);
    for (const kr::compile::Symbol* symbol : system.translator.symbols.all()) {
      if (symbol->kind() == kr::compile::Declared::Invariant) instance.confirm_invariant(*symbol, budget);
    }
  }
}

TEST_CASE("any size: the encoding agrees with the core form on random models") {
  for_random_models(6, [](const std::string& text) { require_agreement(text, {1, 3}); });
}

// These have what the random models lack: queues, histories, restarts, init blocks and `unused`.
TEST_CASE("Slow: any size: the encoding agrees with the core form on the language's examples") {
  int compared = 0;
  for (const char* folder : {"data", "errors", "process", "properties", "restarts", "symmetry", "time", "watch"}) {
    for (const auto& file :
         std::filesystem::directory_iterator(std::filesystem::path(SOURCE_ROOT "/tests/language") / folder)) {
      if (file.path().extension() != ".kr") continue;
      INFO(file.path());
      try {
        require_agreement(support::read_file(file.path()), {std::nullopt});
        ++compared;
      } catch (const kr::InputError&) {
        continue;  // Some are there to be refused.
      } catch (const kr::InternalError& error) {
        FAIL_CHECK(error.what());
      }
    }
  }
  CHECK(compared > 60);
}

void require_uncontradicted(const Source& source, const std::string& property) {
  for (int members = 1; members <= 4; ++members) {
    const kr::check::Result checked = source.check(property, with_members(source, members));
    if (checked.error) {
      REQUIRE(checked.error->diagnostic.code == "time-stops");
    } else {
      REQUIRE(checked.properties.at(0).verdict != kr::check::Verdict::Violated);
    }
  }
}

TEST_CASE("Slow: any size: no proof of a random model is contradicted") {
  int proofs = 0;
  for_random_models(6, [&](const std::string& text) {
    if (text.find("invariant") == std::string::npos) return;
    Source source(text);
    for (const kr::check::PropertyResult& property : source.prove({.time = 5'000}).properties) {
      if (!property.proof) continue;
      ++proofs;
      require_uncontradicted(source, property.name);
      require_lemmas_hold(text, *property.proof);
    }
    require_cvc5_agrees(source.certificate);
  });
  CHECK(proofs > 0);
}

}  // namespace
}  // namespace proving
