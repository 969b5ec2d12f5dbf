// The same model at other sizes, and what the explorer finds there.
#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "core/family.hpp"
#include "proof/any_size/grounding.hpp"

namespace kr::any_size {

class SmallSizes {
 public:
  // `result` has the properties to check. Violations, errors, limits and counts go into it.
  SmallSizes(const syntax::Program& program, const core::Family& family, check::Options options, Budget& budget,
             check::Result& result);

  const core::Model own_model;
  Sizes own;

  // Whether each size is a parameter or a plain number. If not, other sizes may be no model that the user could write.
  [[nodiscard]] bool vary_plainly() const { return vary_plainly_; }
  [[nodiscard]] Sizes all(int members) const;
  // Nothing if it does not compile. Types that share a parameter get the largest of their sizes.
  std::optional<core::Model> compile(Sizes sizes);
  // For 2 and 3 members, or else the model's own sizes. Refuses a loop whose order matters with several members.
  std::vector<core::Model> specimens();
  // Checks the properties that are open, or seem vacuous. False if the search was cut short.
  bool explore(const Sizes& sizes);
  void explore_small();
  void explore_larger();

  [[nodiscard]] std::string describe(const Sizes& sizes) const;  // "2 Node and 1 Pod"
  [[nodiscard]] std::string scope() const;
  // Marks what is proved, but had no trigger in any search that ran to its end.
  void mark_vacuous();
  [[nodiscard]] bool needs_time(const std::string& property) const { return timed_.contains(property); }
  [[nodiscard]] std::vector<std::string> timing_parameters() const;
  [[nodiscard]] std::vector<std::string> assumptions() const;

 private:
  [[nodiscard]] bool seems_vacuous(const check::PropertyResult& property) const;
  [[nodiscard]] bool in_question(const check::PropertyResult& property) const;
  [[nodiscard]] Sizes tied(Sizes sizes) const;
  [[nodiscard]] std::string with(const Sizes& sizes) const;
  [[nodiscard]] Variation difference(const Sizes& sizes) const;
  void record(check::Result found, const Sizes& sizes);

  const core::Family& family_;
  check::Options options_;
  Budget& budget_;
  check::Result& result_;
  Millis time_for_each_;
  std::vector<std::string> parameters_;  // For each sort, the one that is its size, if any.
  bool vary_plainly_ = true;
  std::optional<Diagnostic> disorder_;
  std::map<Sizes, bool> tried_;
  std::vector<std::string> exhausted_;
  std::vector<std::string> findings_;
  std::map<std::string, std::string> idle_;  // Why a property was vacuous at some size.
  std::set<std::string> exercised_;
  std::set<std::string> timed_;
};

}  // namespace kr::any_size
