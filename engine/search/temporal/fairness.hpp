// Which loops can go on for ever: those that are fair, and in which time can pass.
//
// Time can pass for ever in a loop if some state of it is free: nothing there is due at once, and each action whose
// deadline runs there is taken or disabled somewhere in the loop. A run in which time does pass for ever lingers in
// such a state again and again. And if the loop can be repeated only with time standing still, then all its clocks are
// at 0, so a millisecond can be put in there each round. This needs no clocks, and so holds whichever are tracked.
//
// A state of rest is the same thing with no steps.
#pragma once

#include "base/budget.hpp"
#include "search/temporal/enablings.hpp"
#include "search/temporal/graph.hpp"

namespace kr::temporal {

// What some states and steps come to, taken together.
class Tally {
 public:
  // Unless `fair`, only deadlines oblige anyone to act.
  Tally(const Enablings& enablings, bool fair);

  void clear();
  void add_state(std::uint32_t row);
  void add_step(int action) { enablings_.insert(taken_, action); }

  // Each gives one word of a set of actions that are never taken. Stuck ones are enabled throughout; starved ones are
  // too, and are weakly fair; slighted ones are enabled somewhere, and are strongly fair.
  [[nodiscard]] Word stuck(size_t word) const { return everywhere_[word] & ~taken_[word]; }
  [[nodiscard]] Word starved(size_t word) const { return stuck(word) & weak_[word]; }
  [[nodiscard]] Word slighted(size_t word) const { return somewhere_[word] & ~taken_[word] & strong_[word]; }

  // Of one action.
  struct Fate {
    bool is_always_enabled = true;
    bool is_ever_enabled = false;
    bool is_taken = false;

    void add(Fate other) {
      *this = {is_always_enabled && other.is_always_enabled, is_ever_enabled || other.is_ever_enabled,
               is_taken || other.is_taken};
    }
  };
  [[nodiscard]] const std::vector<int>& actions() const { return enablings_.actions(); }
  [[nodiscard]] Fate fate(int action) const;
  void set(int action, Fate fate);

  [[nodiscard]] bool starves() const;
  [[nodiscard]] bool slights(std::uint32_t row) const;
  [[nodiscard]] bool is_free(std::uint32_t row) const;

 private:
  const Enablings& enablings_;
  ActionSet weak_;
  ActionSet strong_;
  ActionSet everywhere_;
  ActionSet somewhere_;
  ActionSet taken_;
};

// The largest strongly connected sets of nodes in which a behaviour can stay for ever.
struct Parts {
  std::vector<std::uint32_t> of_node;  // From 1, and 0 for a node in none.
  std::vector<bool> wanted{false};     // For each part: it has a wanted node or a marked edge.
};

// By Emerson and Lei's method: drop the nodes that enable a slighted action, and look again.
Parts fair_parts(const Graph& graph, const Tally& tally, const NodeSet& region, const NodeSet& wanted, Budget& budget);

}  // namespace kr::temporal
