// For each family of workloads: can the other pods leave one of its own without a node?
//
// The argument has no circle. It starts from what holds of any run: no workload has more pods than slots. Where that
// leaves a doubt, it asks the slices for closer facts, and they are searched as if every doubt so far were a shortage.
#pragma once

#include "driver/slices/examiner.hpp"

namespace kr::slices {

struct Survey {
  struct Prospect {
    Shortage shortage = Shortage::Absent;
    std::vector<steer::Aim> aims{};  // At placements that leave one of its pods no node for good.
  };

  std::vector<Prospect> prospects;  // By family.
  // If set, pods can be preempted or turned away by a kubelet. No slice stands for that, so none can show that anything
  // holds.
  std::string obstacle{};
  std::vector<steer::Aim> aims{};  // At the obstacle.
  size_t questions = 0;
};

// Throws Stopped.
Survey survey(const std::vector<kube::Members>& families, Whole& whole, Examiner& examiner, Budget& budget);

}  // namespace kr::slices
