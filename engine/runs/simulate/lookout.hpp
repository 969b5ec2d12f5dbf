// Spots in a walk what a check would look for.
#pragma once

#include "check/agenda.hpp"
#include "runs/simulate/walk.hpp"
#include "search/temporal/fairness.hpp"
#include "search/temporal/question.hpp"

namespace kr::simulate {

struct Sighting {
  size_t steps = 0;                    // Of the walk.
  std::optional<int> then{};           // One more step, which the walk could have taken there.
  std::optional<size_t> loop_start{};  // Whether the loop can repeat in time is not known yet.

  [[nodiscard]] size_t length() const { return steps + (then ? 1 : 0); }
};

class Lookout {
 public:
  // `problem` has the agenda's goals that have a purpose, and `observed` the rest. It gains probes.
  Lookout(search::Problem& problem, const std::vector<const core::Property*>& properties, const check::Agenda& agenda,
          std::span<const core::Goal> observed);

  [[nodiscard]] const interpreter::Interpreter& kernel() const { return *kernel_; }

  // Each gives the earliest.
  std::optional<Sighting> goal(size_t index, const Walk& walk);
  std::optional<Sighting> violation(size_t inquiry, const Walk& walk);
  std::optional<Sighting> timelock(const Walk& walk);

 private:
  // A probe's bits in each state of a walk.
  struct Rows {
    size_t words;
    std::vector<Word> bits;

    [[nodiscard]] const Word* operator[](size_t state) const { return &bits[state * words]; }
    [[nodiscard]] bool at(size_t state, size_t bit) const { return core::row_bit((*this)[state], bit); }
  };
  // What a liveness property makes of each state, and of the step out of it.
  struct Reading {
    std::vector<std::optional<size_t>> waiting_since;
    std::vector<bool> assumed;
    std::vector<bool> unmet;
    std::vector<bool> marked;
  };

  [[nodiscard]] Rows probe(size_t which, const Walk& walk) const;
  [[nodiscard]] Reading read(const temporal::Question& question, const Walk& walk) const;
  [[nodiscard]] int step_that_meets(const core::Goal& goal, const Walk& walk, size_t state) const;
  std::optional<Sighting> endless(const Reading& reading, bool settles, const Walk& walk);
  bool can_repeat(const Walk& walk, const std::vector<std::uint32_t>& enabled, size_t from, size_t to);

  const search::Problem& problem_;
  const check::Agenda& agenda_;
  std::vector<temporal::Question> questions_;
  temporal::Enablings enablings_;
  temporal::Tally tally_;
  std::unique_ptr<interpreter::Interpreter> kernel_;
};

}  // namespace kr::simulate
