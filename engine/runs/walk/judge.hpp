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
  bool is_within_bounds = false;  // It is only a measure, and no violation.
};

struct Question {
  evaluate::Claim* claim = nullptr;
  std::optional<Origin> blamed{};                                 // If given, only the cases that blame it count.
  std::function<bool(const std::optional<Origin>&)> cares_for{};  // Likewise, by what they blame.

  [[nodiscard]] bool asks(std::span<const Int> choice) const;
};

// The cases of a liveness property that are waiting, each since a state.
class Waits {
 public:
  using Since = std::map<std::vector<Int>, size_t>;

  explicit Waits(Question question) : question_(std::move(question)) {}

  // In each state of a run in turn. Returns the waits that are over.
  Since see(size_t state);
  [[nodiscard]] const Since& open() const { return open_; }

 private:
  Question question_;
  Since open_;
};

// For an invariant or a `reachable`: whether the state that the walker is in, with the step that led there, decides it.
bool is_decided(Walker& walker, const Question& question);

// A finding for each question and each object that it blames, in the order of the questions. With `loop_start`, the
// steps from there on are also taken to repeat for ever, if they can; `size()` stands for rest.
std::vector<Finding> judge(Walker& walker, const std::vector<Question>& questions, std::optional<size_t> loop_start);

struct Judgement {
  std::optional<Finding> finding{};  // If it shows nothing, its longest wait or its busiest window.
  Flaw flaw{};

  [[nodiscard]] bool shows() const { return finding && !finding->is_within_bounds; }
};

// The same for one question, with the reason if there is nothing to show. It prefers what blames that object, and a
// finding at the end of the run to one that cuts it short.
Judgement examine(Walker& walker, const Question& question, std::optional<size_t> loop_start,
                  const std::optional<Origin>& preferred = {});

}  // namespace kr::walk
