// Picks the steps that the script does not give: those that fairness or a deadline calls for.
#pragma once

#include <random>

#include "runs/steer/guide.hpp"
#include "runs/walk/walker.hpp"

namespace kr::steer {

// What differs from one attempt to the next.
struct Manner {
  bool background_first = true;  // It is run to rest before the script begins.
  bool caches_first = false;     // Otherwise a cache catches up only when nothing else can happen, which is shorter.
  bool literal = false;          // It adds steps to get to a cue's best instance before it takes another.
  std::optional<std::uint32_t> seed{};  // If set, it chooses at random.
  size_t initial = 0;
};

class Chooser {
 public:
  // The sooner the better.
  enum class Rank {
    Preferred,
    Plain,
    Scripted,  // The script has a use for it later.
    Waits,     // It takes time.
    Deviates,  // It would take the place of a preferred step.
    HeldBack,
    Never,
  };
  enum class Part { Any, Focus, Background };

  Chooser(walk::Walker& walker, const Guide& guide, const Manner& manner);

  // The cues from `next` on are still to come, and no step is to take the place of the first.
  void expect(size_t next) { next_ = next; }
  // To be called after the run has changed, with how many of its steps have not.
  void follow(size_t unchanged);
  // This step is passed over at this point of the run.
  void rule_out(Instance instance) { ruled_out_.emplace(walker_.size(), instance); }

  // The next step, if there is one that is no worse than this.
  std::optional<Instance> pick(Part part, Rank worst);
  // A few of each action, for a search.
  std::vector<Instance> options();
  // Any step at all, even one that need never happen.
  std::optional<Instance> by_chance();
  // The best instance of a cue that is enabled, if it is no further than this from the very best.
  std::optional<Instance> best_of(const Pattern& cue, Int furthest);
  [[nodiscard]] bool is_background(Instance instance) const;

 private:
  struct Candidate {
    Rank rank = Rank::Never;
    Int cost = 0;  // Within the rank.
    Instance instance{};
  };

  [[nodiscard]] bool is_ruled_out(Instance instance) const { return ruled_out_.contains({walker_.size(), instance}); }
  [[nodiscard]] std::vector<int> order();
  [[nodiscard]] bool is_in(Part part, const Family& family, Binding binding) const;
  Candidate assess(Instance instance, Binding binding);
  Candidate best_in(int family, Part part);

  walk::Walker& walker_;
  evaluate::Stepper& stepper_;
  const Guide& guide_;
  Manner manner_;
  std::mt19937 dice_;
  std::vector<int> owed_;  // The families whose steps may have to be taken.
  size_t next_ = 0;
  int last_family_ = 0;
  std::vector<std::optional<size_t>> used_at_;  // For each preferred cue, the step that took it.
  std::set<std::pair<size_t, Instance>> ruled_out_;
};

}  // namespace kr::steer
