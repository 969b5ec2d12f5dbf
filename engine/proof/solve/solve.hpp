// The values of some parameters with which every property holds. docs/proofs.md explains the method.
#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "check/smt/certificate.hpp"
#include "core/family.hpp"
#include "proof/solve/linear.hpp"

namespace kr::solve {

struct Task {
  std::vector<std::string> unknowns;
  std::optional<std::string> step{};
  std::vector<core::Family> parts{};  // Models that are checked apart, as check::merge_into has it.
  check::Options options{};           // Its properties are checked in each part that they apply to.
  // All the parts together, as the user would check them with these settings.
  std::function<check::Result(const Settings&, Budget&)> check_whole{};
  smt::Certificate* certificate = nullptr;
  bool parts_may_fail_alone = false;  // Then no value is called unsafe, unless the whole fails just past the border.
};

struct Axis {
  std::string name;
  bool is_duration = false;
  Int step = 1;
  core::Range considered{};
  bool open_below = false;  // That end is a limit of the language's, and not one that the model declares.
  bool open_above = false;

  [[nodiscard]] std::string spell(Int value) const;
};

// A set of values: intervals with one axis, and otherwise a condition in .kr.
struct Values {
  bool empty = true;
  std::vector<core::Range> intervals{};
  std::string condition{};
};

// An ordinary check at one point.
struct Sample {
  Point point;
  check::Result result;  // A model that does not compile there has an error with no steps.
};

struct Solution {
  std::vector<Axis> axes;
  Values safe;
  Values undecided;                       // The rest are unsafe.
  std::vector<std::string> grounds;       // What each claim about more than one point rests on.
  std::optional<bool> unbounded_is_safe;  // Of a duration that is safe however long it is.
  std::vector<Sample> outside;            // Just past each end, or the nearest unsafe point to the usual one.
  std::vector<std::string> vacuous;       // Properties and safe points at which they say nothing.
  // The properties at a safe point if there is one, the totals of all the searches, and why it stopped if it did.
  check::Result result;
  size_t searches = 0;
  std::vector<std::string> only_for{};  // The properties, if they are fewer than the user has selected.

  [[nodiscard]] check::Verdict verdict() const;
};

// "delay=4s, lag=1s"
std::string spell(const std::vector<Axis>& axes, const Point& point);
// "at least 5s", "1 to 3"
std::string spell(const Axis& axis, core::Range interval);

// Returns what it has if the budget runs out. Throws InputError, and InternalError if Z3 and the search disagree.
Solution solve(const Task& task, Budget& budget);

}  // namespace kr::solve
