// Turns steps into the core's actions: one for each choice of indices and arguments.
#pragma once

#include "language/compile/elaborator.hpp"

namespace kr::compile {

class ActionBuilder {
 public:
  // One family of actions. Each hook runs in the frame of one instance, and may be empty.
  struct Recipe {
    const Symbol& owner;
    const syntax::Step& step;
    std::string suffix{};  // Of its id: the name of a process's step.
    core::Fairness fairness = core::Fairness::Weak;
    std::function<Expr(const Binding& indices)> enter{};  // Given the actor's and the owner's indices; returns a guard.
    std::function<void()> before_body{};
    std::function<void()> after_body{};
  };

  explicit ActionBuilder(Elaborator& elaborator) : elaborator_(elaborator), machine_(elaborator.machine) {}

  // Runs at the end of every step, with the step's writes in place.
  std::function<void()> after_every_step;

  // Runs `visit` in the frame of each instance, with the indices and the arguments.
  void for_each_instance(const Recipe& recipe, const std::function<void(const Binding&, const Binding&)>& visit);
  // Appends the family to `actions`, and the errors in its guards and bounds to `errors`.
  void build(const Recipe& recipe, std::vector<core::Action>& actions, std::vector<core::Remark>& errors);
  void build(const Recipe& recipe) { build(recipe, machine_.model.actions, machine_.model.errors); }
  // Once all are built.
  void hold_back_idle_actions();

 private:
  [[nodiscard]] core::Action label(const Recipe& recipe, const Binding& indices, const Binding& arguments) const;
  void enable(const Recipe& recipe, core::Action& action);
  void perform(const Recipe& recipe, core::Action& action);

  Elaborator& elaborator_;
  Machine& machine_;
  std::set<size_t> idle_;
};

core::Fairness fairness_of(const Symbol& owner, const syntax::Step& step);

}  // namespace kr::compile
