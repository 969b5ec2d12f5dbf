// What a walker's run shows about a property, at whichever times suit it best.
#pragma once

#include "runs/walk/walker.hpp"

namespace kr::walk {

// A violation, or the witness of a `reachable`.
struct Finding {
  evaluate::Claim* claim = nullptr;
  std::vector<Int> choice{};
  std::optional<Origin> blamed{};
  size_t steps = 0;             // As much of the run as it takes.
  std::vector<Millis> times{};  // When each of its states is entered.
  // These are as trace::Timeline has them.
  std::optional<size_t> loop_start{};
  Millis round_time = 0;
  std::optional<size_t> waiting_from{};
  std::optional<Int> worst_case{};
  std::vector<size_t> counted{};
};

struct Question {
  evaluate::Claim* claim = nullptr;
  std::optional<Origin> blamed{};  // If given, only the cases that blame it count.
};

// For an invariant or a `reachable`: whether the state that the walker is in, with the step that led there, decides it.
bool is_decided(Walker& walker, const Question& question);

// A finding for each question and each object that it blames, in the order of the questions. With `loop_start`, the
// steps from there on are also taken to repeat for ever, if they can; `size()` stands for rest.
std::vector<Finding> judge(Walker& walker, const std::vector<Question>& questions, std::optional<size_t> loop_start);

}  // namespace kr::walk
