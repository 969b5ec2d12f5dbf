// For each family of workloads: can the other pods leave one of its own without a node?
//
// The argument has no circle. It starts from what holds of any run: no workload has more pods than slots. Where that
// leaves a doubt, it asks the slices for closer facts, and they are searched as if every doubt so far were a shortage.
#pragma once

#include "driver/placement/solver.hpp"
#include "driver/slices/census.hpp"
#include "driver/slices/homes.hpp"
#include "driver/slices/removals.hpp"
#include "driver/slices/survey.hpp"

namespace kr::slices {

// Everything here throws Stopped.
class Shortages {
 public:
  // It fills in the survey's prospects, its obstacle and their aims.
  Shortages(const std::vector<kube::Members>& families, const Removals& removals, Whole& whole, Examiner& examiner,
            Budget& budget, Survey& survey);

  // Whether a pod may have to wait at all. A family that does not matter, even to one that does, gets no search to
  // clear it of a doubt: it is taken to wait for good.
  void find_brief_ones(const FamilyTest& matters);
  // Its first step, which needs no facts.
  bool are_ruled_out_by_sums();
  // These two are for the time between.
  [[nodiscard]] std::vector<size_t> workloads_that_may_wait() const;
  const Census& census_of_all();
  // Whether that is true of the question for each place that its volumes can be in.
  bool always(size_t workload, const Census& census, const std::function<bool(const placement::Question&)>& is_true);
  // Whether it may have to for good, unless it is one of those that get a new node.
  void find_lasting_ones(const std::set<size_t>& rescued);

 private:
  struct Overfilling {
    size_t workload;
    size_t node;
  };

  [[nodiscard]] const Facts& facts_of(size_t workload) const { return facts_[family_of_[workload]]; }
  [[nodiscard]] bool is_in_doubt(size_t family) const;
  [[nodiscard]] std::string name_of(size_t workload) const;
  [[nodiscard]] Census census_at(Moment moment, const Zones& lost) const {
    return {families_, facts_, moment, turnover_, lost, whole_};
  }
  placement::Question question_about(size_t workload, const Census& census);
  void concede_doubts(const FamilyTest& matters);
  void narrow_doubts(Moment moment, bool by_sums_alone);
  void mark_doubts(Shortage shortage);
  [[nodiscard]] bool weighs_on_a_doubt(size_t family, placement::Tally::Demand demand = {}) const;
  void learn(const std::vector<std::string>& names, Shortage if_in_doubt, bool of_all);
  [[nodiscard]] bool may_come_too_late(size_t family) const;
  bool learn_of_partners();
  placement::NodeSet exposed_nodes();
  [[nodiscard]] std::optional<Overfilling> overfilled_at_start() const;
  std::optional<Overfilling> overfilled_node();
  bool may_preempt(size_t workload);
  void find_obstacle();

  const std::vector<kube::Members>& families_;
  const placement::Turnover& turnover_;
  Whole& whole_;
  const kube::Cluster& cluster_;
  Examiner& examiner_;
  Budget& budget_;
  Survey& survey_;
  placement::Solver solver_;
  Homes homes_;
  std::vector<Facts> facts_;  // By family.
  std::vector<size_t> family_of_;
  std::vector<std::vector<placement::Tally>> tallies_;  // By workload.
  std::map<size_t, placement::Answer> doubts_;          // The workloads that are not yet known to find a node.
  std::vector<size_t> conceded_;                        // Nor are these, but nothing more is asked about them.
  std::set<size_t> partners_;
  std::optional<Census> census_of_all_;
};

}  // namespace kr::slices
