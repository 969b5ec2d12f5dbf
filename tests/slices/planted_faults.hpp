// Mistakes that someone could make in models/slices, each with a seed whose cluster then gets a wrong verdict.
#pragma once

#include <array>
#include <cstdint>

#include "slices/comparison.hpp"

namespace clusters {

struct PlantedFault {
  const char* mistake;
  const char* file;
  const char* right;
  const char* wrong;
  std::uint32_t seed;
  Generator generate = random_cluster;
};

inline constexpr std::array kPlantedFaults{
    PlantedFault{"no pod ever starves", "named.kr", "shortage_of_room == Lasting", "false", 10},
    PlantedFault{"requests weigh nothing", "tallies.kr", "{ workloads[w].requests[r] }", "{ 0 }", 20},
    PlantedFault{"anti-affinity works one way", "tallies.kr", "keep_apart(pods[p].workload, w, topology)",
                 "avoids(pods[p].workload, w, topology)", 153},
    PlantedFault{"host ports never clash", "tallies.kr", "spec(p).shares_a_port.len() == 0", "true", 88},
    PlantedFault{"a spread allows one pod more", "tallies.kr", "spread.max_skew -", "spread.max_skew + 1 -", 202},
    PlantedFault{"drains close no node", "whole.kr", "closures = lasting_strikes +", "closures =", 28},
    PlantedFault{"every pod stays put", "facts.kr", "is_answered_elsewhere() ||", "true ||", 232},
    PlantedFault{"a budget never refuses counted pods", "counted.kr",
                 "!disruption.allows(budgets_of(w), actual == Ready)", "false", 40},
    PlantedFault{"counted pods are never lost", "counted.kr", "when fates[w].may_be_lost &&", "when false &&", 134},
    PlantedFault{"no counted pod is new", "counted.kr", "{ standing_so(w, Unready) == 0 }", "{ true }", 20},
};

}  // namespace clusters
