// Follows a run as it grows, and has it judged only where it may show something.
#pragma once

#include "runs/walk/judge.hpp"

namespace kr::simulate {

class Lookout {
 public:
  Lookout(walk::Walker& walker, const walk::Question& question);
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;

  // In each state in turn.
  void look();
  // The first finding for each object that is blamed.
  std::vector<walk::Finding> conclude();

 private:
  walk::Question for_new_offenders(walk::Question question);
  void judge(std::optional<size_t> loop_start);
  [[nodiscard]] bool may_fail_from(size_t state) const;
  bool try_loop(size_t from);

  walk::Walker& walker_;
  walk::Question question_;
  core::Claim claim_;
  walk::Waits waits_;
  std::optional<size_t> last_lapse_;  // The latest state from which a loop would have the condition false.
  size_t longest_loop_ = 0;           // That has been tried.
  int short_loops_ = 0;
  std::vector<walk::Finding> findings_;
};

}  // namespace kr::simulate
