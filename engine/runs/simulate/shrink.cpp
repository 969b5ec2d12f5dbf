#include "runs/simulate/shrink.hpp"

namespace kr::simulate {
namespace {

class Shrinker {
 public:
  Shrinker(const evaluate::Stepper& stepper, Specimen found, const Trial& trial)
      : stepper_(stepper), trial_(trial), best_(std::move(found)), work_before_(stepper.work()) {}

  // The boldest first: whole actors, ever smaller pieces, and then pairs.
  Specimen run() {
    for (size_t before = SIZE_MAX; size() < before;) {
      before = size();
      cut_actors();
      for (size_t length = std::max<size_t>(size() / 2, 1); length > 0; length /= 2) cut_pieces(length);
      if (size() == before) cut_pairs();
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] size_t size() const { return best_.steps.size(); }

  // A step that can no longer be taken is passed over, so cutting one cuts all that followed from it.
  bool try_without(const std::function<bool(size_t step)>& is_cut) {
    constexpr std::uint64_t kMostWork = 150'000'000;
    if (stepper_.work() - work_before_ > kMostWork) return false;
    Specimen rest{best_.initial};
    for (size_t step = 0; step < size(); ++step) {
      if (!is_cut(step)) rest.steps.push_back(best_.steps[step]);
    }
    std::optional<Specimen> shown = rest.steps.size() < size() ? trial_(rest) : std::nullopt;
    if (shown) best_ = std::move(*shown);
    return shown.has_value();
  }

  void cut_actors() {
    std::set<std::string> actors;
    for (const Instance step : best_.steps) actors.insert(stepper_.label(step).actor);
    for (const std::string& actor : actors)
      try_without([&](size_t step) { return stepper_.label(best_.steps[step]).actor == actor; });
  }

  void cut_pieces(size_t length) {
    for (size_t first = 0; first < size();) {
      if (!try_without([&](size_t step) { return first <= step && step < first + length; })) first += length;
    }
  }

  // Two steps that undo each other, or a detour between them.
  void cut_pairs() {
    constexpr size_t kLongestForPairs = 40;
    for (size_t first = 0; first < size() && size() <= kLongestForPairs; ++first) {
      for (size_t second = first + 1; second < size(); ++second) {
        if (try_without([&](size_t step) { return step == first || step == second; }) ||
            try_without([&](size_t step) { return first <= step && step <= second; }))
          return;
      }
    }
  }

  const evaluate::Stepper& stepper_;
  const Trial& trial_;
  Specimen best_;
  std::uint64_t work_before_;
};

}  // namespace

Specimen shrink(const evaluate::Stepper& stepper, Specimen found, const Trial& trial) {
  return Shrinker(stepper, std::move(found), trial).run();
}

}  // namespace kr::simulate
