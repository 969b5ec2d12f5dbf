// A watch, as actions: one that brings the cache up to date and, with a history, one that delivers an older version.
#pragma once

#include "compile/actions.hpp"

namespace kr::compile {

class Watch {
 public:
  // Allocates the history, if there is one.
  Watch(Elaborator& elaborator, ActionBuilder& builder, const Symbol& symbol);

  // Once the state is complete: works out each instance's source.
  void prepare();
  void start_equal(core::State& state) const;
  // At the end of any step that changes the source: queues the version that it supersedes.
  void record_history();
  void build();

  [[nodiscard]] const Symbol& symbol() const { return symbol_; }

 private:
  struct Instance {
    Binding indices;
    Place cache;
    std::optional<Place> history;
    Value source;
    std::vector<int> reads;
  };

  Value source();
  void build_step(const std::string& suffix, const std::function<Expr(const Instance&)>& guard,
                  const std::function<void(const Instance&)>& copy);

  Elaborator& elaborator_;
  Machine& machine_;
  ActionBuilder& builder_;
  const Symbol& symbol_;
  std::optional<Place> histories_;
  std::vector<Instance> instances_;
};

}  // namespace kr::compile
