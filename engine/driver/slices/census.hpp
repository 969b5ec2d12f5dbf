// Where the pods of each owner can be, and how many, given the facts that are known of its family.
#pragma once

#include <set>

#include "driver/slices/whole.hpp"

namespace kr::slices {

// The properties of those names in models/slices.
constexpr const char* kNoPodComes = "no_pod_comes";
constexpr const char* kPodsStayPut = "pods_stay_put";
constexpr const char* kCountsStayUsual = "counts_stay_usual";
constexpr const char* kCountsEndUpUsual = "counts_end_up_usual";
constexpr const char* kNothingIsLeftBehind = "nothing_is_left_behind";
constexpr const char* kPodsEndUpGone = "pods_end_up_gone";
constexpr const char* kPodsEndUpPlaced = "pods_end_up_placed";
constexpr const char* kNoMachineGoesUnderThePod = "no_machine_goes_under_the_pod";
constexpr const char* kThePodHoldsUpNoDrain = "the_pod_holds_up_no_drain";
constexpr const char* kNoDrainIsRefusedForLong = "no_drain_is_refused_for_long";
constexpr const char* kLongRefusalsEnd = "long_refusals_end";
constexpr const char* kDrainsGetThrough = "drains_get_through";
// Examiner tells this one.
constexpr const char* kOnlyDrainsTakePods = "only_drains_take_pods";

using Facts = std::set<std::string>;

enum class Moment : std::uint8_t { Any, InTheEnd };

using Zones = std::set<size_t>;

Zones all_zones(const kube::Cluster& cluster);

// Each largest set of zones that can be lost in one run. There is always one, if only an empty one.
std::vector<Zones> zones_lost_together(Whole& whole);

struct Census {
  Census(const std::vector<kube::Members>& families, const std::vector<Facts>& facts, Moment moment,
         const placement::Turnover& turnover, const Zones& lost, Whole& whole);

  std::vector<placement::Crowd> crowds;
  std::vector<size_t> crowd_of;  // By workload.
  placement::Closures closures;
};

// Each pod that is on a node from the start.
std::vector<placement::Crowd::Fixture> starting_places(const kube::Cluster& cluster);

}  // namespace kr::slices
