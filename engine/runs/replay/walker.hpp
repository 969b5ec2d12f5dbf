// Takes steps one at a time, and knows at once when time rules one out. It is for trying many runs quickly: it may
// refuse a run that Z3 could time, where a deadline shrinks, and what it accepts is still for Z3 to check.
#pragma once

#include <map>

#include "core/model.hpp"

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
    std::vector<std::pair<int, Millis>> running{};  // The clocked actions that are enabled, each with its `within`.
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

// The earliest times are the least solution of bounds on their differences, and there is none if these form a cycle.
class Walker {
 public:
  enum class Outcome { Taken, Disabled, Halted, Late };  // Halted by a scope limit or an error.

  // A wait or a deadline of an action that has been enabled from one state to another.
  struct Bound {
    int action = -1;
    bool is_deadline = false;
    Millis length = 0;
    size_t since = 0;
    size_t until = 0;
  };

  Walker(Atlas& atlas, int initial);

  // After a Late, it can go no further.
  Outcome take(int action);
  // After a Late, the bounds that cannot all be met.
  [[nodiscard]] const std::vector<Bound>& conflict() const { return conflict_; }

  // Whether a deadline has shrunk on the way, so that a refusal may be wrong.
  [[nodiscard]] bool has_guessed() const { return guessed_; }

  // Whether the run can end with this stretch, which must last until its last step or its end. It goes no further.
  bool can_end_with(const core::Run::Stretch& stretch);

  [[nodiscard]] const core::State& state(size_t index) const { return *places_[index]->state; }
  [[nodiscard]] Atlas::Place& here() const { return *places_.back(); }

 private:
  // The time of entering state `to` is at least `gap` after that of the state which has the edge.
  struct Edge {
    size_t to;
    Millis gap;
    Bound bound{};
  };
  struct Clock {
    size_t since;
    Millis laxest;
  };

  void enter(Atlas::Place& place);
  bool leave(size_t waited_since, Millis at_least, int action);
  bool settle(size_t changed);

  Atlas& atlas_;
  std::vector<Atlas::Place*> places_;
  std::map<int, Clock> clocks_;
  std::vector<Millis> times_{0};
  std::vector<std::vector<Edge>> edges_{{}};
  std::vector<Bound> conflict_;
  bool guessed_ = false;
};

}  // namespace kr::replay
