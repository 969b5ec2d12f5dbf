// A model at any size: its state as functions, and its start and its steps as formulas over them.
#pragma once

#include "proof/any_size/translator.hpp"

namespace kr::any_size {

struct Timing {
  Term guard;
  Term after;  // Finite where the guard is true.
  Term within;
};

// The finite lengths that a bound can plainly have.
std::set<Millis> constants_in(const Term& bound);

// All the instances of one action, or the start.
struct Step {
  std::string declared;  // As in core::Action.
  Terms arguments;       // In the order of core::Action::binding.
  Types types;
  Term domain;  // The arguments have their types.
  Timing timing;
  Term guard_fails;
  Term fails;  // In the guard or, where that is true, in the body.
  Term fires;
  Terms next;
};

class System {
 public:
  // How long each instance of a step has been enabled. Conditions given as text can read it by its name.
  struct Clock {
    std::string name;
    size_t step;
    Place place;
  };

  System(const syntax::Program& program, const Settings& settings);

  Logic logic;
  Translator translator;
  Terms state;
  std::vector<Step> steps;  // The first is the start, which reads no state.
  std::vector<Clock> clocks;
  // What is so in every state by the way that it is stored.
  Term typed = logic.truth(true);

  // Until this is called time is left out, which only adds runs. After it, the last step is time passing.
  void add_clocks();
  [[nodiscard]] std::set<Millis> bounds() const;

  // Whether its `when` can be true at one size and false at another.
  bool applies_by_size(const Symbol& invariant);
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
    bool has_deadline = true;  // If its step has one.
  };

  using Visit = std::function<void(const Recipe&)>;

  // system.cpp
  void allocate();
  Values choose_arguments(const Types& types, Step& step);
  Step blank(std::string declared);
  static Values arguments_of(const Step& step);
  Types dimensions(const Recipe& recipe);
  // `binding` has the indices, and then the arguments.
  [[nodiscard]] Scoped<Translator::Frame> enter_instance(const Recipe& recipe, const Values& binding);
  Timing enable(const Recipe& recipe, const Values& binding);
  Step translate(const Recipe& recipe, const Terms& from);
  void for_each_recipe(const Visit& visit);
  Value per_instance(const Symbol& member, const std::function<Value()>& value);
  Value initial_value(const Symbol& variable);
  void add_start();

  // processes.cpp
  void allocate_variables(const Symbol& process);
  void visit_stage(const Symbol& process, const syntax::Step& step, Int stage, const Visit& visit);

  // watches.cpp
  void allocate_watch(const Symbol& watch);
  void allocate_standbys();
  Place own(const Place& all) { return machine_.at(all, translator.frame.instance); }
  Value source(const Symbol& watch);
  void visit_watch(const Symbol& watch, const Visit& visit);
  void record_history(const Symbol& watch);
  Term may_restart();
  void visit_restart(Symbol& controller, const Visit& visit);
  void restart(const Symbol& controller);

  // clocks.cpp
  Terms for_clocks(const Terms& now, const std::function<Value(const Clock&, const Values&, const Timing&)>& value);
  void add_delay(const Terms& untimed);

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
