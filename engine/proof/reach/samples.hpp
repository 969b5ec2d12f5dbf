// Points that are certainly reachable, each with the way there. They are found breadth first, and by seeded random
// walks.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <deque>
#include <optional>
#include <random>
#include <unordered_map>

#include "base/budget.hpp"
#include "proof/reach/system.hpp"

namespace kr::reach {

class Samples {
 public:
  Samples(const System& system, Expr target);

  [[nodiscard]] size_t size() const { return samples_.size(); }
  const Point& operator[](size_t index) const { return *samples_[index].point; }

  // These two return the sample's number.
  size_t add_start(Point point);
  size_t add_successor(size_t from, const Trace::Step& step);
  // About so many steps, from `from` and from the samples that come of it, or else from any. It stops at the target.
  void wander(std::optional<size_t> from, size_t steps, Budget& budget);

  // About so many steps more of trying every move, as early and as late as it can be, from each notable sample.
  void spread(size_t steps, Budget& budget);

  [[nodiscard]] bool met_target() const { return hit_.has_value(); }
  // With the detours that are easy to see taken out.
  Trace trace_to_target(Budget& budget);

 private:
  struct Sample {
    const Point* point;
    std::optional<size_t> parent;
    Trace::Step step;
  };
  using Tape = std::vector<Expr>;

  void play(const Tape& tape, const Point& point);
  // Afterwards `values_` says what can happen there.
  void look_at(const Point& point) { play(outlook_, point); }
  [[nodiscard]] bool possible(size_t move) const;
  Point take(Point point, const Trace::Step& step);
  [[nodiscard]] Int longest_delay(size_t move) const;
  Int pick_delay(size_t move);
  [[nodiscard]] size_t hash_without_clocks(const Point& point) const;
  // Whether its state is new, or it takes a clock or a difference of two further than any before in that state.
  bool note(const Point& point);
  size_t add(Point point, std::optional<size_t> parent, const Trace::Step& step, bool notable);
  size_t walk(size_t from, size_t steps);
  std::optional<Trace> without(const Trace& trace, size_t first, size_t count);

  const System& system_;
  Expr target_;
  Tape outlook_;
  std::vector<Tape> effects_;  // For each move.
  std::vector<Int> values_;    // By expression.
  std::mt19937_64 random_{1};
  std::unordered_map<Point, size_t, boost::hash<Point>> numbers_;
  std::vector<Sample> samples_;
  size_t first_clock_;
  std::vector<Int> ceilings_;                                 // For each clock: all readings from there on are alike.
  std::unordered_map<size_t, std::vector<Int>> states_seen_;  // By hash, with the greatest differences.
  std::deque<size_t> notable_;
  std::vector<size_t> pioneers_;  // The first sample in each state.
  std::optional<size_t> hit_;
};

}  // namespace kr::reach
