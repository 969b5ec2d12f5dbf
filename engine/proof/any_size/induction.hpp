// Looks for lemmas that make an invariant inductive. This finds what Houdini would among the candidates, but takes one
// up only when it rules out a state from which induction fails, as Sorcar does (Neider et al., SAS 2019).
#pragma once

#include "check/result.hpp"
#include "check/smt/certificate.hpp"
#include "proof/any_size/vocabulary.hpp"

namespace kr::any_size {

// A step from a state that no candidate rules out.
struct Obstacle {
  core::Pool pool;
  Structure state;
  const Step* step = nullptr;
  Members arguments;
  bool fails = false;  // It has an error, as opposed to breaking the invariant.
};

class Induction {
 public:
  Induction(System& system, const Symbol& invariant, const Vocabulary& vocabulary, Clauses candidates, Budget& budget);

  // Each of these is to run under smt::guarded.
  bool search();
  // After success: drops the lemmas that are not needed, and checks each obligation afresh.
  check::Proof conclude(smt::Certificate& certificate);
  [[nodiscard]] std::vector<const Symbol*> invariants_used() const;
  // After failure: as small as Z3 finds one. Nothing if it could not tell.
  std::optional<Obstacle> obstacle();

 private:
  using Facts = std::set<size_t>;
  struct Fact {
    const Symbol* invariant = nullptr;  // The user's; or else
    std::string text{};                 // a mined clause; or else that no step has an error.
    Clause clause{};
    std::optional<Term> assumed{};        // Unless it speaks of steps.
    std::map<size_t, Facts> proved_by{};  // For each step that is known to keep it.
  };
  struct Answer {
    z3::check_result result;
    Facts core{};
    std::optional<Obstacle> obstacle{};
  };

  Term after(const Fact& fact, const Terms& state);
  Term breach(size_t fact, size_t step);
  Term refutation(const Term& breach, size_t step, const Facts& facts);
  z3::solver solver();
  Answer ask(size_t fact, size_t step, const Facts& facts, int most_members = 0);
  Obstacle read(const z3::model& model, size_t step);
  [[nodiscard]] std::optional<std::pair<size_t, size_t>> next_question() const;
  bool strengthen(Obstacle& obstacle);
  void learn_from(Obstacle& obstacle);
  void drop(size_t fact);
  [[nodiscard]] Facts needed() const;
  void try_without(size_t fact);
  [[nodiscard]] std::string claim(size_t fact, size_t step) const;

  System& system_;
  const Vocabulary& vocabulary_;
  Clauses candidates_;
  Budget& budget_;
  std::vector<Fact> facts_;
  Facts held_;
  Facts offered_;  // The user's other invariants, until one is taken up.
  std::pair<size_t, size_t> stuck_at_;
};

}  // namespace kr::any_size
