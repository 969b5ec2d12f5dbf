#include "runs/steer/shorten.hpp"

namespace kr::steer {
namespace {

using Steps = std::vector<evaluate::Instance>;

// What can no longer be taken goes too, which is how a step takes along all that followed from it.
size_t retake(walk::Walker& walker, size_t from, const Steps& steps) {
  walker.back_to(from);
  for (const evaluate::Instance step : steps) walker.take(step);
  return steps.size();
}

}  // namespace

void shorten(walk::Walker& walker, size_t from, size_t until,
             const std::function<bool(evaluate::Instance)>& is_background, const std::function<bool()>& still_good) {
  constexpr size_t kMostSteps = 1500;
  size_t spent = 0;
  const auto try_without = [&](size_t first, const std::function<bool(size_t)>& is_dropped) {
    const Steps whole(walker.steps().begin() + static_cast<core::Int>(first), walker.steps().end());
    Steps kept;
    for (size_t i = 0; i < whole.size(); ++i) {
      if (!is_dropped(first + i)) kept.push_back(whole[i]);
    }
    if (kept.size() == whole.size()) return false;
    spent += retake(walker, first, kept);
    if (still_good()) return true;
    retake(walker, first, whole);
    return false;
  };
  const size_t after = walker.size() - until;
  if (try_without(from, [&](size_t step) { return step < until && is_background(walker.steps()[step]); }))
    until = walker.size() - std::min(after, walker.size());
  spent = 0;
  for (size_t step = until; step-- > from && spent < kMostSteps;) {
    if (step < walker.size() && !is_background(walker.steps()[step]))
      try_without(step, [&](size_t each) { return each == step; });
  }
}

}  // namespace kr::steer
