// Runs with a real time for every step, made 64 at a time by the search's own kernel.
#pragma once

#include <functional>

#include "base/budget.hpp"
#include "search/durations.hpp"
#include "search/interpreter/interpreter.hpp"

namespace kr::simulate {

using core::Word;

// An action that can be taken, from this time until the next deadline.
struct Offer {
  int action;
  Millis earliest;
};

struct Choice {
  size_t offer;
  Millis time;  // Moved to the nearest at which the offer can be taken.
};

struct Moment {
  Millis entered = 0;
  Millis due = kUnbounded;     // The latest that the state can be left.
  std::vector<int> too_early;  // Enabled, but not allowed by then. Ascending.
};

struct Walk {
  int initial = 0;
  std::vector<int> actions{};
  std::vector<Word> states{};  // Packed, and like the moments one more than the actions.
  std::vector<Moment> moments{};
  // If it ends where something is due and no step can be taken, how long each action has waited by then.
  std::vector<core::Run::Waited> stuck{};
};

// Decides each step of one walk. The offers are by ascending action, and never empty. No choice ends the walk.
struct Guide {
  int initial;
  std::function<std::optional<Choice>(std::span<const Offer> offers, const Moment& now)> choose;
};

class Strider {
 public:
  Strider(const search::Problem& problem, const interpreter::Interpreter& kernel, Budget& budget);

  // For at most core::kBatch guides. Throws Stopped.
  std::vector<Walk> walk(std::span<const Guide> guides, size_t most_steps);

 private:
  struct Lane {
    Walk walk;
    std::vector<std::pair<int, Millis>> since{};  // When each timed action that is enabled began to wait. Ascending.
  };

  void read_clocks(Lane& lane, const Word* state, const Word* enabled);
  bool step(Lane& lane, const Guide& guide, std::vector<std::pair<int, size_t>>& successors, size_t most_steps);

  const search::Problem& problem_;
  const interpreter::Interpreter& kernel_;
  Budget& budget_;
  size_t words_;
  search::Durations durations_;
  std::vector<Word> successors_;
  std::vector<core::Cause> causes_;
};

}  // namespace kr::simulate
