// The model in which runs are made: a world of any size and, where that is small enough, its compiled form, with which
// Z3 can check a run and a search can answer a question.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "language/evaluate/world.hpp"
#include "runs/walk/judge.hpp"

namespace kr::replay {

// Everything here throws InputError, and Stopped as a world does.
class Arena {
 public:
  struct Source {
    const syntax::Program& program;  // It must outlive the arena, as must the budget.
    Settings settings{};
    Inputs inputs{};
    Variation variation{};
    bool is_worth_compiling = true;
    std::vector<Origin> objects{};  // If there are any, what blames another is not judged.
  };

  Arena(Source source, Budget& budget);

  evaluate::World& world() { return *world_; }
  evaluate::Stepper& stepper() { return world_->stepper(); }
  [[nodiscard]] const core::Model* compiled() const { return compiled_ ? &*compiled_ : nullptr; }
  // It has only the parameters, the symmetric types, the assumptions, and the properties without their cases.
  [[nodiscard]] const core::Model& outline() const { return outline_; }
  // Makes the world anew, which frees all that it has remembered. Nothing that refers to it may be kept.
  void renew();
  // About a property that it has.
  walk::Question question(const std::string& property);
  // "NAME=VALUE" for each parameter that these actions' clocks are made from; or, if it is not compiled, for each
  // duration. Then the model's own assumptions.
  [[nodiscard]] std::vector<std::string> assumptions(const std::function<bool(size_t action)>& is_used) const;

  // For the program with something added.
  [[nodiscard]] core::Model compile(const syntax::Program& edited) const;
  // A world takes its program to be well typed. This costs the same for inputs of any size.
  void check_types(const syntax::Program& edited) const;

 private:
  [[nodiscard]] std::optional<core::Model> compile_if_small() const;

  Source source_;
  Budget& budget_;
  std::optional<core::Model> compiled_;
  std::unique_ptr<evaluate::World> world_;
  core::Model outline_;
};

}  // namespace kr::replay
