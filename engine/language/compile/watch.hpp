// A watch, as actions: one that brings the cache up to date and, with a history, one that delivers an older version.
// If its controller can restart, it also has a standby: the cache of another API server, from which a restart lists.
#pragma once

#include "language/compile/actions.hpp"

namespace kr::compile {

class Watch {
 public:
  // Allocates the history, if there is one.
  Watch(Elaborator& elaborator, ActionBuilder& builder, const Symbol& symbol);

  // Allocates the standby. Its steps count as the library's if the declaration that asks for it is.
  void add_standby(bool in_library);
  // Once the state is complete: works out each instance's source.
  void prepare();
  void start_equal(core::State& state) const;
  void start_equal(Cells& state) const;  // Of an open model.
  // At the end of any step that changes the source: queues the version that it supersedes.
  void record_history();
  void build();

  // In a step of its actor: fills the cache from the standby. Returns whether that is out of date.
  Expr relist();
  void run_block();

  [[nodiscard]] const Symbol& symbol() const { return symbol_; }

 private:
  struct Instance {
    Binding indices;
    Place cache;
    std::optional<Place> history;
    Value source;
    std::vector<int> reads;
    std::optional<Place> standby{};
  };

  Value source();
  void build_standby();
  void build_step(const std::string& suffix, const std::function<Expr(const Instance&)>& guard,
                  const std::function<void(const Instance&)>& copy);

  Elaborator& elaborator_;
  Machine& machine_;
  ActionBuilder& builder_;
  const Symbol& symbol_;
  std::optional<Place> histories_;
  std::optional<Place> standbys_;
  bool standby_in_library_ = false;
  std::vector<Instance> instances_;
};

}  // namespace kr::compile
