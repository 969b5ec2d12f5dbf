// Clears a liveness property without giving up symmetry, or says how near a violation could be.
//
// A real loop stays within one strongly connected component of the quotient, and some image of it passes through a
// canonical state there. So real names are needed only inside each component, starting from its canonical states. The
// questions here must tell no twins apart.
#pragma once

#include "search/temporal/state_graph.hpp"

namespace kr::temporal {

class Screen {
 public:
  Screen(search::Space& searched, Enablings& enablings, search::Backends& backends);

  // No more than the steps to any state, those that are `known` aside, of a loop or a rest that breaks the question.
  // Nothing if there is no such state. It is 0 if to tell would take over `most` states with real names.
  std::optional<size_t> nearest_suspect(const Question& question, const std::function<bool(const Word*)>& known,
                                        size_t most);

  // If not, every wait can still end, whatever the scope limits cut.
  bool has_hopeless_wait(const Question& question);

 private:
  std::vector<NodeId> classes_of(search::Stepper& stepper, const Word* states, size_t count) const;
  // For each node of the quotient in `region`, one that stands for its component there, if that could break the
  // question. kNoNode for the rest.
  std::vector<NodeId> suspect_components(const NodeSet& region);

  search::Space& searched_;
  Enablings& enablings_;
  search::Backends& backends_;
  StateGraph quotient_;
  NodeSet may_stay_;   // A run can end there, or step from there to the same class.
  NodeSet recurrent_;  // Those, and the nodes on longer loops.
};

}  // namespace kr::temporal
