// Clears a liveness property without giving up symmetry, or says how near a violation could be.
//
// A real loop stays within one strongly connected component of the quotient, and some image of it passes through a
// canonical state there. So real names are needed only inside each component, starting from its canonical states. The
// questions here must tell no twins apart.
#pragma once

#include "temporal/state_graph.hpp"

namespace kr::temporal {

class Screen {
 public:
  Screen(search::Space& searched, Enablings& enablings, search::Backends& backends);

  // No more than the steps to any state, those that are `known` aside, of a loop or a rest that breaks the question.
  // Nothing if there is no such state.
  std::optional<size_t> nearest_suspect(const Question& question, const std::function<bool(const Word*)>& known);

  // If not, every wait can still end, whatever the scope limits cut.
  bool has_hopeless_wait(const Question& question);

 private:
  StateGraph quotient_;
  std::optional<StateGraph> endings_;  // With real names: the states at rest, and the loops.
  std::vector<NodeId> classes_;        // For each of those, its node in the quotient.
};

}  // namespace kr::temporal
