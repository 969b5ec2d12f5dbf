// Puts questions about a model's invariants to the engine, as its callers do.
#pragma once

#include <catch2/catch.hpp>

#include "check/agenda.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"
#include "proof/reach/reach.hpp"
#include "support/program.hpp"

namespace kr::reach {

inline std::string reference_model(const std::string& name) {
  return support::read_file(SOURCE_ROOT "/tests/models/" + name + ".kr");
}

// The invariants named "given" and "lemma_..." are the assumption and the lemmas. The goals are the errors in states,
// those in steps, and the claim's being broken.
inline Question question_about(const std::string& text, const std::string& claim, const Variation& variation = {}) {
  using Kind = check::Purpose::Kind;
  Question question{claim, compile::compile(syntax::parse_program("model.kr", text), {}, {}, variation), {}};
  question.patience = 120'000;
  core::Model& model = question.model;
  for (const core::Property& property : model.properties) {
    if (property.name == "given") question.assumption = property.cases[0].condition;
    if (property.name != claim && !property.name.starts_with("lemma_")) continue;
    const check::Agenda agenda = check::make_agenda(model, {&property}, false);
    for (size_t i = 0; i < agenda.purposes.size(); ++i) {
      const Kind kind = agenda.purposes[i].kind;
      if (property.name == claim && kind <= Kind::Violation) question.goals.push_back(agenda.goals[i]);
      if (property.name != claim && kind == Kind::Violation)
        question.lemmas.push_back({property.name, agenda.goals[i]});
    }
  }
  REQUIRE(question.goals.size() == 3);
  return question;
}

constexpr size_t kStepError = 1;
constexpr size_t kViolation = 2;

inline Answer answer_to(Question question) {
  Budget budget;
  return decide(std::move(question), budget);
}

inline Answer ask(const std::string& text, const std::string& claim, const Variation& variation = {}) {
  return answer_to(question_about(text, claim, variation));
}

}  // namespace kr::reach
