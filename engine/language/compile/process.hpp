// A process, as actions: a slot says which stage is next, and further slots keep its arguments and variables.
#pragma once

#include "language/compile/actions.hpp"

namespace kr::compile {

class Process {
 public:
  // Allocates the variables, whose types are learnt by running the start once for every instance.
  Process(Elaborator& elaborator, ActionBuilder& builder, Symbol& symbol);

  void build();
  // In a step of its actor: ends it, for every index of its own.
  void end_all();

 private:
  struct Variable {
    syntax::Name name;
    const Type* type;  // As the process sees it. A bare symmetric value is stored as an optional.
    const char* fixed;
    Place all;
  };

  Expr enter(const Binding& indices, Int stage);
  void finish(Int stage, const Span& span);

  Elaborator& elaborator_;
  Machine& machine_;
  ActionBuilder& builder_;
  const Symbol& symbol_;
  std::vector<Variable> variables_;
  std::vector<Place> places_;  // Of the variables, for the instance in hand.
};

}  // namespace kr::compile
