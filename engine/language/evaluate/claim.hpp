// A property of a world. A case is a choice of values for its parameters, and for those of a liveness property's
// forall.
#pragma once

#include "language/evaluate/query.hpp"
#include "language/syntax/ast.hpp"

namespace kr::compile {
struct Symbol;
}  // namespace kr::compile

namespace kr::evaluate {

class Lowering;
struct Family;

// It has no cases, trigger or errors.
core::Property outline_of(Lowering& lowering, const compile::Symbol& symbol);

// Everything is evaluated in the state that the stepper is in, and `old` in the one before its last step.
class Claim {
 public:
  using Case = std::span<const Int>;
  struct Bounds {
    Millis time;  // A deadline, or a rate's window.
    Int most;
    Int weight;
  };

  Claim(Lowering& lowering, const compile::Symbol& symbol);

  core::Property outline;
  std::vector<const Type*> dimensions;

  // The cases whose condition is true, and false; and those whose premise is true while their condition is false.
  Query& met() { return *met_; }
  Query& unmet() { return *unmet_; }
  Query& waiting() { return *waiting_; }
  bool assumes(Case choice) { return value(assuming_, choice) != 0; }
  Bounds bounds(Case choice) { return {value(time_, choice), value(most_, choice), value(weight_, choice)}; }
  // Of a rate: whether it counts the last step, which was this one.
  bool counts(Case choice, const Family& family, std::span<const Int> binding);

  std::optional<Origin> blamed(Case choice);
  std::string outcome(Case choice);
  // Each value in its `say`. One that fails is "?", or with `must_succeed` throws InputError.
  std::vector<std::string> values(Case choice, bool must_succeed);
  [[nodiscard]] const Type& type_of_value(size_t index) const { return *outcome_.at(index).value.type; }
  // Whether its trigger is met in any case. Nothing if it has none.
  std::optional<bool> is_triggered();

 private:
  Int value(Node term, Case choice);
  void lower_rate(const syntax::Declaration& declaration);

  Lowering& lowering_;
  const compile::Symbol& symbol_;
  std::optional<Node> trigger_;  // Once it has been needed. Null if there is none.
  Nodes variables_;
  std::vector<std::string> names_;
  std::string awaited_;
  std::unique_ptr<Query> met_;
  std::unique_ptr<Query> unmet_;
  std::unique_ptr<Query> waiting_;
  Node condition_;
  Node assuming_;
  Node blame_;
  Node time_;
  Node most_;
  Node weight_;
  Sentence outcome_;
  // Of a rate that names an action.
  std::optional<Span> counted_;
  Nodes counted_indices_;
  Nodes counted_arguments_;
};

}  // namespace kr::evaluate
