// One compilation of the model, open or closed, with the goals that a proof has to rule out.
#pragma once

#include <set>

#include "check/agenda.hpp"
#include "core/family.hpp"
#include "proof/reach/reach.hpp"

namespace kr::prove {

// Whether the two stand for the same goal, in any edition.
bool same_purpose(const check::Purpose& a, const check::Purpose& b);

class Edition {
 public:
  Edition(core::Model model, const std::vector<std::string>& invariants);
  Edition(const Edition&) = delete;
  Edition& operator=(const Edition&) = delete;

  [[nodiscard]] const core::Model& model() const { return model_; }
  [[nodiscard]] const std::vector<const core::Property*>& properties() const { return properties_; }
  [[nodiscard]] const std::vector<check::Purpose>& purposes() const { return agenda_.purposes; }
  // True of the unknowns' values with which the model compiles.
  [[nodiscard]] core::Expr accepted() const { return accepted_; }

  [[nodiscard]] core::Goal goal(const check::Purpose& purpose) const;
  // Every invariant that applies is a lemma, but for those `withheld`.
  [[nodiscard]] reach::Question question(const std::vector<check::Purpose>& purposes,
                                         const std::set<std::string>& withheld) const;
  // The unknowns that can affect whether a run meets one of these goals.
  [[nodiscard]] std::set<std::string> bearing_on(const std::vector<check::Purpose>& purposes, Budget& budget) const;
  // Whether the run meets the goal once it has taken `steps` steps. Only for a closed model.
  [[nodiscard]] bool meets(const check::Purpose& purpose, const core::Run& run, size_t steps) const;

 private:
  void make_lemmas();

  core::Model model_;
  std::vector<const core::Property*> properties_;
  check::Agenda agenda_;
  std::vector<reach::Lemma> lemmas_;
  core::Expr accepted_ = core::kTrue;
};

// The model with as many of its scope parameters open as can be.
struct Opening {
  std::optional<core::Model> model;
  std::vector<std::string> stuck;  // The others.
};
Opening open_scope(const core::Model& closed, const core::Family& family);

}  // namespace kr::prove
