// A proof that the search guides: it lists the states, and then fences them off from the goals.
//
// An open model is listed for one choice of its unknowns. The fence says nothing of those, so the proof is for all
// their values, or else it fails.
#pragma once

#include <memory>

#include "proof/reach/reach.hpp"

namespace kr::reach {

class Fence;

// For all the questions about one model.
struct Guide {
  std::vector<core::Int> unknowns{};
  std::uint64_t most_states = 0;
  int threads = 0;
  // Those that have made a proof. It usually takes little more to keep other goals out too.
  std::vector<std::shared_ptr<Fence>> fences{};
};

// It can outlast a call of `decide`, and carries on from where it was stopped.
class Guided {
 public:
  Guided(Question question, Guide& guide, Budget& budget);
  ~Guided();
  Guided(const Guided&) = delete;
  Guided& operator=(const Guided&) = delete;

  // A run to a goal, if it comes upon one. It finishes the level that it is in when the time is up.
  std::optional<Answer> list(Millis time);
  // The states are listed, so that the proof is probably only a matter of time.
  [[nodiscard]] bool promising() const { return fence_ != nullptr; }
  // Z3's check of a finished proof gets `time_to_check`.
  std::optional<Answer> prove(Millis time, Millis time_to_check);

 private:
  struct Race;
  enum class Stage { New, Borrowing, OnItsOwn };

  void borrow();
  void start_race();

  Question question_;
  std::vector<core::Goal> goals_;  // As they were before the reduction, and so fit for a borrowed fence.
  Guide& guide_;
  Budget& budget_;
  Stage stage_ = Stage::New;
  std::unique_ptr<Race> race_;
  std::shared_ptr<Fence> fence_;
};

}  // namespace kr::reach
