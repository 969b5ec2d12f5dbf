// A diff of manifests: it reviews both sides, as far as the change can reach, and applies the new one over the old.
#pragma once

#include "driver/gate/comparison.hpp"
#include "driver/review/summary.hpp"

namespace kr::review {

class ChangeReview {
 public:
  // `before` is null if the old side has nothing to check. `target` is the new side's.
  ChangeReview(Reviewer* before, Reviewer& after, std::string target);

  [[nodiscard]] const std::vector<Alteration>& alterations() const { return alterations_; }

  void search(Budget& budget);
  // Whether a violation of the new side's fails the diff, or would if its cause were a new one.
  [[nodiscard]] bool may_be_a_regression(const gate::Finding& finding) const;
  // Finds the causes of what fails on both sides, but not alike.
  void explain_the_old_side(Workshop& workshop, const std::function<std::optional<Budget::Limits>()>& limits);
  // Names the changed fields behind each violation. For after the advice.
  void blame();
  // `result` is the new side's, with its waivers marked.
  [[nodiscard]] gate::Comparison compare(const check::Result& result) const;

  Answers answers;  // The new side's, and those about the change.
  check::Result old_result;

 private:
  void search_the_old_side(std::optional<Focus> focus, Budget& budget);
  [[nodiscard]] gate::Change judge(const gate::Finding& finding) const;
  [[nodiscard]] gate::Change judge_the_rollout(const gate::Finding& finding) const;
  [[nodiscard]] bool had_a_service_that_stayed(const gate::Finding& finding) const;
  [[nodiscard]] bool leaves_a_service_without_pods(const Origin& workload) const;
  void add_what_is_left_open(const check::PropertyResult& property, gate::Comparison& comparison) const;
  void add_what_is_fixed(const check::Result& result, gate::Comparison& comparison) const;

  Reviewer* before_;
  Reviewer& after_;
  std::string target_;
  std::vector<Alteration> alterations_;
  std::optional<Names> reach_;
  Answers old_answers_;
  check::Result new_result_;
};

}  // namespace kr::review
