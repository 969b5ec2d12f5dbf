// One attempt at an aim: it follows the script as closely as the model allows, and then goes on fairly.
#pragma once

#include "base/budget.hpp"
#include "runs/steer/chooser.hpp"
#include "runs/walk/judge.hpp"

namespace kr::steer {

// Enough for each member of the largest type to go through a life or two.
size_t steps_allowed(const evaluate::Stepper& stepper, const Guide& guide);

class Pilot {
 public:
  Pilot(walk::Walker& walker, const Guide& guide, const walk::Question& question, const Manner& manner, Budget& budget);

  // If it finds something, the walker holds that run.
  bool fly();
  // Takes fair steps for as long as it can without the held-back ones. Then it tries each enabled instance of that
  // family in turn, if one is given, and goes on fairly. Whether any of these runs shows something; nothing if it
  // cannot tell.
  std::optional<bool> coast(std::optional<int> fork, std::uint64_t most_work);
  // From where that run repeats, or its length if it ends at rest.
  [[nodiscard]] std::optional<size_t> loop_start() const { return loop_start_; }
  // Whether the script gave this step.
  [[nodiscard]] bool was_cued(Instance instance) const { return cued_.contains(instance); }
  [[nodiscard]] bool met_a_limit() const { return met_a_limit_; }

 private:
  using Part = Chooser::Part;
  using Rank = Chooser::Rank;

  [[nodiscard]] bool is_over() const { return found_ || walker_.size() >= most_steps_; }
  [[nodiscard]] bool is_safety() const { return question_.claim->outline.claim == core::Claim::Safety; }
  bool take(Instance instance, int depth = 0);
  void back_to(size_t steps);
  bool advance(Part part, Rank worst);
  bool advance_anywhere();
  bool look_for_loop();
  bool shows(std::optional<size_t> loop_start);

  void follow(size_t first_cue);
  bool take_cue(const Pattern& cue, Int furthest);
  bool search_for(const Pattern& cue, Int furthest);
  bool descend(const Pattern& cue, Int furthest, int depth);
  bool run_until(const Pattern& cue);
  void wander();
  // False if it gave up.
  bool go_on();
  void trim();

  walk::Walker& walker_;
  const Guide& guide_;
  const walk::Question& question_;
  Manner manner_;
  Budget& budget_;
  Chooser chooser_;
  size_t most_steps_;
  Part part_ = Part::Background;
  bool found_ = false;
  bool met_a_limit_ = false;
  std::optional<size_t> loop_start_;
  std::set<Instance> cued_;
  std::set<Instance> neglected_;  // By a loop. Each is taken as soon as it can be.
  int loops_judged_ = 0;
  int cues_missed_ = 0;
  int search_left_ = 0;
  std::map<std::uint64_t, int> searched_;  // Each state, with the most steps that were left in it.
};

}  // namespace kr::steer
