// What one run shows about one property, at whichever times suit it best.
#pragma once

#include "check/trace/timeline.hpp"
#include "runs/replay/inspector.hpp"

namespace kr::replay {

struct Finding {
  bool shows = false;  // A violation, or the witness of a `reachable`.
  const core::Property::Case* instance = nullptr;
  core::Run run{};                    // As much as it takes, with its states, and its loop or its stretch.
  std::optional<core::Int> amount{};  // The most that the run comes to, for a rate or a deadline.
  std::vector<size_t> counted{};      // The steps in a rate's window.
  Flaw flaw{};                        // Why it does not show anything.
};

class Judge {
 public:
  using Case = core::Property::Case;

  // It prefers the cases with this `blame`, and if it is `exclusive` looks at no others.
  Judge(Inspector& inspector, const core::Property& property, std::optional<int> blame, bool exclusive);

  // For a run that has its states and can be timed. Its loop, if it has one, may be anything.
  Finding examine(const core::Run& run);
  // Whether something is still awaited at the end of the run.
  bool awaits(const core::Run& run);

  // For a finding that shows something. Z3 times it and checks it, and throws InternalError if it disagrees.
  trace::Timeline certify(const Finding& finding);

 private:
  void prefer(Finding& best, Finding other) const;
  // For each state, the state in which the wait that is on there began.
  std::vector<std::optional<size_t>> waits(const Case& instance, const core::Run& run);
  bool fails_for_ever(const Case& instance, const core::Run& run);
  std::vector<size_t> counted_steps(const Case& instance, const core::Run& run);

  Finding safety(const core::Run& run);
  Finding endless(const core::Run& run);
  Finding deadline(const core::Run& run);
  Finding wait(const Case& instance, const core::Run& run, size_t from, size_t last);
  Finding rate(const core::Run& run);
  Finding instant_loop(const Case& instance, const core::Run& run);
  Finding busiest_window(const Case& instance, const core::Run& run);

  Inspector& inspector_;
  const core::Property& property_;
  std::optional<int> blame_;
  std::vector<const Case*> cases_;
};

}  // namespace kr::replay
