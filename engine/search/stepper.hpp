// One thread's view of the graph that is searched: the kernel's successors, with time and symmetry applied.
#pragma once

#include <vector>

#include "search/backend.hpp"
#include "search/clocks.hpp"
#include "search/symmetry.hpp"

namespace kr::search {

// Of a batch of states.
struct Successors {
  Word* states;
  const core::Cause* causes;
  size_t count;
};

class Stepper {
 public:
  Stepper(const Problem& problem, const Backends& backends, Clocks& clocks, bool symmetry);

  // Of a state in the search: one more than the layout's if clocks are tracked.
  [[nodiscard]] size_t words() const { return problem_.layout.words + (timed_ ? 1 : 0); }
  // The most states that the calls below take at once.
  [[nodiscard]] size_t batch() const { return batch_; }
  [[nodiscard]] Symmetry& symmetry() { return symmetry_; }

  std::vector<Word> start(int initial, Permutation& applied);
  // Valid until the next call. If asked, also says how each successor was permuted.
  Successors expand(const Word* states, size_t count, std::vector<Permutation>* applied = nullptr);
  // The same without time or symmetry, for packed states that have no zone.
  Successors expand_plainly(const Word* packed, size_t count, const core::Choice& choice = {});
  const Word* probe_plainly(size_t which, const Word* packed, size_t count);
  const Word* without_zones(const Word* states, size_t count);
  // Of packed states. Valid until the next call of this or of `expand`.
  const Word* canonical(const Word* packed, size_t count);

  // In place, for states of the search that may be in any form.
  void restate(Word* states, size_t count);

  // A bit for each of the states in which the goal is met.
  Word meeting(size_t goal, const Word* states, size_t count);
  bool time_allows(int action, const Word* state);

 private:
  Successors add_time(const Word* states, Successors plain, std::vector<Permutation>* applied);

  const Problem& problem_;
  const Backends& backends_;
  bool timed_;
  size_t batch_;
  Symmetry symmetry_;
  Timer timer_;
  std::vector<Word> packed_;
  std::vector<Word> canonical_;
  std::vector<Word> rows_;
  std::vector<Word> successors_;
  std::vector<core::Cause> causes_;
  std::vector<Word> timed_successors_;
  std::vector<core::Cause> timed_causes_;
};

}  // namespace kr::search
