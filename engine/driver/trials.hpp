// Checks a subject again with one candidate's patch, as often as a run's allowance lets it.
#pragma once

#include "driver/checker.hpp"
#include "kube/remedies/candidates.hpp"

namespace kr::driver {

class Trials {
 public:
  struct Outcome {
    bool finished = false;
    // Those that then hold for the object. None if anything else is newly violated.
    std::vector<std::string> holding{};
    bool limited = false;  // They hold within a scope limit.
  };

  // `before` is the subject's own result.
  Trials(const kube::Subject& subject, const check::Result& before, Checker& checker, Budget::Limits limits);

  // Why there can be no more of them, or nothing.
  [[nodiscard]] std::string obstacle() const;
  // With no object to blame, the whole cluster is judged.
  Outcome run(const kube::Candidate& candidate, const std::optional<Origin>& blamed);

  std::vector<std::string> warnings;

 private:
  [[nodiscard]] std::optional<Millis> time_left() const;
  [[nodiscard]] std::optional<kube::Subject> amend(const kube::Candidate& candidate,
                                                   const std::optional<Origin>& blamed) const;
  [[nodiscard]] bool is_left_open(const check::PropertyResult& after) const;
  [[nodiscard]] bool is_newly_violated(const check::PropertyResult& after) const;

  const kube::Subject& subject_;
  const check::Result& before_;
  Checker& checker_;
  Budget::Limits limits_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t spent_ = 0;
};

}  // namespace kr::driver
