// Decides properties, and facts, of one family of workloads: by counting its pods if they are many, else by naming
// them.
#pragma once

#include <set>

#include "driver/slices/searcher.hpp"
#include "driver/slices/whole.hpp"
#include "runs/steer/aim.hpp"

namespace kr::slices {

// For a second look, with names, at pods that were counted.
constexpr std::uint64_t kStatesForASecondLook = 200'000;

// What the slices of a family say. A property that is violated there is only suspected of the whole.
struct Opinion {
  check::Result result{};
  std::vector<steer::Aim> aims{};
  std::vector<steer::Aim> causes{};  // How one pod or node can fare so badly, which a coarse slice does not tell.
  bool lacks_slots = false;
  bool is_too_large = false;  // Some slice could not be searched at all.
  bool is_counted = false;
  bool is_coarse = false;  // To name every pod and node might clear a suspicion.

  [[nodiscard]] bool finds_nothing() const;
};

struct Race {
  size_t workload;
  size_t node;
  Racer racer;
};

class Examiner {
 public:
  Examiner(Whole& whole, Searcher& searcher);

  bool counts_always = false;  // However few the pods are, for tests to compare.

  // These throw Stopped.
  Opinion examine(const kube::Members& family, const Surroundings& around, const Searcher::Request& request);
  // After a coarse opinion: with every pod named, unless that takes too many states.
  Opinion look_again(const kube::Members& family, const Surroundings& around,
                     const std::vector<std::string>& properties, bool is_for_the_user);
  // Those of the facts of models/slices that are sure to hold.
  std::set<std::string> facts(const kube::Members& family, const Surroundings& around,
                              const std::vector<std::string>& asked);

  // Whether all hold, as far as they apply.
  bool bears_out(const kube::Members& family, const Surroundings& around, const std::vector<std::string>& properties);
  // Adds what the races for a node say, of those properties that are about them.
  void examine_races(const kube::Members& family, const std::vector<Race>& races, const Searcher::Request& request,
                     Opinion& opinion);

  Searcher& searcher() { return searcher_; }

  // Under an upgrade: whether no pod ever goes but from the node that is being drained.
  bool loses_pods_only_to_drains(const kube::Members& family, const Surroundings& around);

 private:
  Examiner(Whole& whole, Searcher& searcher, const Cutter& cutter, bool counts_always)
      : counts_always(counts_always), whole_(whole), searcher_(searcher), cutter_(cutter) {}

  bool is_drained_pod_by_pod(const kube::Members& family);
  bool is_worth_counting(const kube::Members& family, const Surroundings& around);
  Opinion by_naming(const kube::Members& family, const Surroundings& around, const Searcher::Request& request,
                    bool is_a_second_look);
  Opinion by_counting(const kube::Members& family, const Surroundings& around, const Searcher::Request& request);
  Opinion job_by_job(const kube::Members& family, const Surroundings& around, const Searcher::Request& request);
  Opinion node_by_node(const kube::Members& family, const Surroundings& around, const Searcher::Request& request);
  void consult(const Slice& slice, const kube::Members& family, const Searcher::Request& request, Opinion& opinion);
  [[nodiscard]] std::vector<steer::Aim> lasting_harms(const Outcome& outcome, const Slice& slice,
                                                      const kube::Members& family) const;
  std::vector<steer::Aim> learn_fate(const Life& life, const kube::Members& family, Fate& fate);

  Whole& whole_;
  Searcher& searcher_;
  Cutter cutter_;
};

}  // namespace kr::slices
