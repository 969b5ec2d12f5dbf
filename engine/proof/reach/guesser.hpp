// Works backwards from the target, as IC3 does, but lets the samples say how far to generalise: a set of points that
// leads to the target is widened for as long as it holds no sample, and guessed to be unreachable. Each guess that is
// needed must be justified in turn, and a wrong one leads to a sample that refutes it. This is the backward
// reachability with approximations of Conchon, Goel, Krstic, Mebsout and Zaidi.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <map>

#include "proof/reach/cube.hpp"
#include "proof/reach/methods.hpp"
#include "proof/reach/samples.hpp"

namespace kr::reach {

class Guesser {
 public:
  Guesser(System& system, Expr target);

  // It carries on from where an earlier call was stopped.
  Finding run(const Inquiry& inquiry);
  [[nodiscard]] const Samples& samples() const { return samples_; }

 private:
  using SampleSet = boost::dynamic_bitset<>;
  struct Guess {
    Cube cube;
    Expr inside;
    bool refuted = false;
    // The guesses outside which no move leads into this one.
    std::optional<std::vector<size_t>> support{};
  };
  class Questions;

  void seed(const Inquiry& inquiry);
  // The first guess that the proof needs and that is not justified. `needed` is complete if there is none.
  std::optional<size_t> next_doubt(std::vector<size_t>& needed) const;
  void justify(size_t index, Questions& questions, Budget& budget);
  // Answers a way into the guess with a new guess that blocks it, or with a sample that takes it.
  void block(size_t index, const Point& point, Budget& budget);
  // It keeps as few literals as it can, and those that come first if it has a choice.
  void guess_around(const Cube& cube);
  void widen_times(Cube& cube);
  void learn_from(size_t sample, Budget& budget);

  const SampleSet& samples_in(const Literal& literal);
  SampleSet samples_in(const Cube& cube);

  System& system_;
  Samples samples_;
  bool seeded_ = false;
  std::vector<Guess> guesses_;  // The first is the target, which has no cube.
  std::map<Literal, SampleSet> truths_;
};

}  // namespace kr::reach
