// Takes steps one at a time, and knows at once when time rules one out. It is for trying many runs quickly: it may
// refuse a run that Z3 could time, where a deadline shrinks, and what it accepts is still for Z3 to check.
#pragma once

#include <map>

#include "runs/walk/timing.hpp"

namespace kr::replay {

// The states that walkers have been through, so that each is worked out once.
class Atlas {
 public:
  struct Place;
  struct Move {
    bool enabled = false;
    Millis after = 0;
    Place* next = nullptr;  // Null unless it fires.
  };
  struct Place {
    const core::State* state = nullptr;
    walk::Timing::Running running{};
    std::map<int, Move> moves{};
  };

  Atlas(const core::Model& of, std::vector<int> clocked) : model(of), clocked_(std::move(clocked)) {}

  Place& place(const core::State& state);
  const Move& move(Place& from, int action);

  const core::Model& model;

 private:
  std::vector<int> clocked_;
  std::map<core::State, Place> places_;
};

class Walker {
 public:
  enum class Outcome { Taken, Disabled, Halted, Late };  // Halted by a scope limit or an error.

  using Bound = walk::Timing::Bound;

  Walker(Atlas& atlas, int initial);

  // After a Halted, it can go no further.
  Outcome take(int action);
  // After a Late, the bounds that cannot all be met.
  [[nodiscard]] const std::vector<Bound>& conflict() const { return timing_.conflict(); }

  // Whether a deadline has shrunk on the way, so that a refusal may be wrong.
  [[nodiscard]] bool has_guessed() const { return timing_.has_guessed(); }

  // Whether the run can end with this stretch, which must last until its last step or its end. It goes no further.
  bool can_end_with(const core::Run::Stretch& stretch) { return timing_.can_end_with(stretch); }

  [[nodiscard]] const core::State& state(size_t index) const { return *places_[index]->state; }
  [[nodiscard]] Atlas::Place& here() const { return *places_.back(); }

 private:
  Atlas& atlas_;
  std::vector<Atlas::Place*> places_;
  walk::Timing timing_;
};

}  // namespace kr::replay
