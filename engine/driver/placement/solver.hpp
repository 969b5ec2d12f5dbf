#pragma once

#include <memory>
#include <optional>

#include "base/budget.hpp"
#include "driver/placement/scene.hpp"

namespace kr::placement {

struct Answer {
  bool is_safe = false;
  std::optional<Placement> placement{};  // If it is not safe, and Z3 did not give up.
};

// Asks Z3 what sums leave open. Questions that come to the same formula are asked once.
class Solver {
 public:
  explicit Solver(Budget& budget);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  // Throws Stopped.
  Answer answer(const Question& question);

 private:
  struct Session;

  Budget& budget_;
  std::unique_ptr<Session> session_;  // Z3 takes some milliseconds to start, and most checks never need it.
};

}  // namespace kr::placement
