// Actions, processes, watches and restarts as families of steps, in the order that the compiled model has them. What
// each means is defined in compile/: actions.cpp, process.cpp, watch.cpp and restarts.cpp.
#pragma once

#include "language/evaluate/lowering.hpp"
#include "language/evaluate/stepper.hpp"

namespace kr::evaluate {

// A conjunct of a guard, or a wait.
struct Clause {
  const syntax::Expr* written;
  Node is_met;
  bool is_wait = false;
};

struct FamilyCode {
  Nodes variables;
  std::unique_ptr<Query> enabled{};
  Node guard = nullptr;
  Node position = nullptr;  // Of a process.
  Node after = nullptr;
  Node within = nullptr;
  std::function<std::vector<Clause>()> lower_clauses{};
  std::function<Block()> lower_body{};
  std::optional<Block> body{};  // Once it has been needed.
  Statement refresh{};          // Of a watch's Sync: the copy alone.
};

class Families {
 public:
  // Allocates all of the state, and lowers every guard.
  explicit Families(Lowering& lowering);

  std::vector<Family> families;
  std::deque<FamilyCode> code;
  std::deque<FamilyCode> init_blocks;
  Block after_every_step;

  // Once the init blocks have run.
  void fill_caches();

 private:
  // Each hook runs in the family's frame, and is given the indices. Any may be empty.
  struct Recipe {
    Symbol* owner;
    const syntax::Step* step;
    Family::Role role = Family::Role::Action;
    std::string suffix{};
    core::Fairness fairness = core::Fairness::Weak;
    std::function<Node(const Binding&)> enter{};
    std::function<void(const Binding&)> body{};  // In place of the step's own.
  };
  struct Extras {
    std::optional<Storage> history;
    std::optional<Storage> standby;
  };

  FamilyCode lower(const Recipe& recipe);
  void add(const Recipe& recipe);
  void add_clauses(const syntax::Expr& guard, std::vector<Clause>& clauses);
  void say(std::string text);
  void hold_back_idle_families();

  void add_process(Symbol& process);
  Node enter_stage(Symbol& process, const Binding& indices, Int stage);
  void run_stage(Symbol& process, const syntax::Step& step, const Binding& indices, Int stage);
  void run_start(const syntax::Block& block, const Value& position);
  void clear(const Storage& storage, Symbol& symbol, const Binding& instance);

  // families_watches.cpp
  void allocate_extras();
  Value cache(Symbol& watch, const Binding& instance);
  Node is_behind(const Value& held, Symbol& watch, const Binding& instance);
  void add_watch(Symbol& watch);
  void run_block(Symbol& watch, const Binding& instance);
  void record_history(Symbol& watch, const Storage& history);
  Node may_restart();
  void add_restart(Symbol& controller);
  void restart(Symbol& controller, const Binding& instance);

  Lowering& lowering_;
  Terms& terms_;
  Values& values_;
  std::map<const Symbol*, Extras> extras_;
  std::set<size_t> idle_;
  syntax::Declaration restart_action_;
  std::deque<Symbol> restart_symbols_;
};

}  // namespace kr::evaluate
