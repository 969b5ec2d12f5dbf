// A model in a string, to prove at any size or to check at one.
#pragma once

#include <catch2/catch.hpp>
#include <string>

#include "check/check.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "proof/any_size/any_size.hpp"
#include "support/folder.hpp"
#include "support/program.hpp"

namespace proving {

class Source {
 public:
  explicit Source(const std::string& text, kr::Settings settings = {})
      : program_(kr::syntax::parse_program("model.kr", text)), settings_(std::move(settings)) {}

  kr::smt::Certificate certificate;

  [[nodiscard]] kr::core::Model compile(const kr::Variation& variation = {}) const {
    return kr::compile::compile(program_, settings_, {}, variation);
  }

  // Of the invariants that are not optional.
  kr::check::Result prove(kr::Budget::Limits limits = {}) {
    kr::check::Options options{.search = {.threads = 1}};
    for (const kr::core::Property& property : compile().properties) {
      if (property.kind == kr::core::PropertyKind::Invariant && property.by_default && property.applies)
        options.properties.push_back(property.name);
    }
    kr::Budget budget(std::move(limits));
    const kr::core::Family family = [&](const kr::Variation& variation) { return compile(variation); };
    return kr::any_size::prove(program_, settings_, family, options, budget, &certificate);
  }

  [[nodiscard]] kr::check::Result check(const std::string& property, const kr::Variation& variation = {}) const {
    kr::Budget budget({.states = 100'000});
    const kr::search::Options search{.threads = 1, .backend = kr::search::Backend::Interpreter};
    return kr::check::check(compile(variation), {.properties = {property}, .search = search}, budget);
  }

 private:
  kr::syntax::Program program_;
  kr::Settings settings_;
};

inline void require_lemmas_hold(const std::string& text, const kr::check::Proof& proof) {
  if (proof.invariant.empty() || proof.invariant[0].starts_with("//")) return;
  std::string extended = text;
  for (const std::string& line : proof.invariant) extended += "\n" + line;
  INFO(extended);
  const kr::check::Result result = Source(extended).check(support::split(proof.invariant[0]).at(2));
  REQUIRE(!result.error);
  const auto expected = result.stopped.empty() ? kr::check::Verdict::Holds : kr::check::Verdict::Inconclusive;
  REQUIRE(result.properties.at(0).verdict == expected);
}

inline void require_cvc5_agrees(const kr::smt::Certificate& certificate) {
  support::Folder folder;
  const std::string file = folder.write("certificate.smt2", certificate.text());
  const support::Outcome outcome = support::run({"--rlimit-per=2000000", file}, {.program = "cvc5"});
  CHECK(outcome.err.empty());
  std::string expected;
  for (size_t i = 0; i < certificate.obligations(); ++i) expected += "unsat\n";
  REQUIRE(outcome.out == expected);
}

}  // namespace proving
