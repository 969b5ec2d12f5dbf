// The declaration `restarts when`, as actions: one for each instance of every controller that has something to lose.
#pragma once

#include "language/compile/process.hpp"
#include "language/compile/watch.hpp"

namespace kr::compile {

class Restarts {
 public:
  // Gives each watch that a restart would refill its standby. If the condition is never true, nothing is added.
  Restarts(Elaborator& elaborator, ActionBuilder& builder, const Symbols& symbols,
           std::map<const Symbol*, Process>& processes, std::deque<Watch>& watches);

  void build();

 private:
  Expr condition();
  void build_for(Symbol& controller);
  void restart(const Symbol& controller);
  void reset(const Symbol& variable);

  Elaborator& elaborator_;
  Machine& machine_;
  ActionBuilder& builder_;
  const Symbol& symbol_;
  std::map<const Symbol*, Process>& processes_;
  std::deque<Watch>& watches_;
  std::vector<Symbol*> controllers_;
};

}  // namespace kr::compile
