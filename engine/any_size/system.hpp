// A model at any size: its state as functions, and its start and its steps as formulas over them. Time is left out.
#pragma once

#include "any_size/translator.hpp"

namespace kr::any_size {

// All the instances of one action, or the start.
struct Step {
  std::string declared;  // As in core::Action.
  Terms arguments;       // In the order of core::Action::binding.
  Types types;
  Term domain;  // The arguments have their types.
  Term guard_fails;
  Term fails;  // In the guard or, where that is true, in the body.
  Term fires;
  Terms next;
};

class System {
 public:
  System(const syntax::Program& program, const Settings& settings);

  Logic logic;
  Translator translator;
  Terms state;
  std::vector<Step> steps;  // The first is the start, which reads no state.
  // What is so in every state by the way that it is stored.
  Term typed = logic.truth(true);

  // That an invariant is true, and has no error, in the state `now`. Sets `translator.used_old`.
  Term holds(const Symbol& invariant, const Terms& now);
  // The same for a condition at the top of the user's file, with `binders` standing for `values`.
  Term holds(const std::string& condition, const Terms& now, const syntax::Binders& binders = {},
             const Values& values = {});
  [[nodiscard]] const Symbol& outsider() const { return outsider_; }

 private:
  struct Recipe {
    const Symbol& owner;
    const syntax::Step& step;
    std::string suffix{};
    std::function<Term(const Values& indices)> enter{};
    std::function<void()> before_body{};
    std::function<void()> after_body{};
  };

  // system.cpp
  void allocate();
  Values choose_arguments(const Types& types, Step& step);
  Step blank(std::string declared);
  void in_instance(const Recipe& recipe, Step& step, const std::function<void(const Values&, const Values&)>& visit);
  Step translate(const Recipe& recipe, const Terms& from);
  void add(const Recipe& recipe) { steps.push_back(translate(recipe, state)); }
  Value per_instance(const Symbol& member, const std::function<Value()>& value);
  Value initial_value(const Symbol& variable);
  void add_start();

  // processes.cpp
  void allocate_variables(const Symbol& process);
  void add_stage(const Symbol& process, const syntax::Step& step, Int stage);

  // watches.cpp
  void allocate_watch(const Symbol& watch);
  void allocate_standbys();
  Place own(const Place& all) { return machine_.at(all, translator.frame.instance); }
  Value source(const Symbol& watch);
  void add_watch(const Symbol& watch);
  void record_history(const Symbol& watch);
  Term may_restart();
  void add_restart(Symbol& controller);
  void restart(const Symbol& controller);

  Machine& machine_ = translator.machine;
  syntax::Declaration outside_;
  Symbol outsider_{&outside_, false};
  std::map<const Symbol*, const Type*> cached_;
  std::map<const Symbol*, Place> histories_;
  std::map<const Symbol*, Place> standbys_;
  std::vector<Symbol*> restarting_;
  std::map<std::string, syntax::ExprPtr> parsed_;
  size_t arguments_ = 0;
};

}  // namespace kr::any_size
