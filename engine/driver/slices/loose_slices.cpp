#include "driver/slices/loose_slices.hpp"

#include <algorithm>
#include <set>

#include "driver/slices/homes.hpp"
#include "driver/slices/reliances.hpp"
#include "driver/slices/removals.hpp"
#include "kube/objects/relations.hpp"
#include "kube/tables/shape.hpp"

namespace kr::slices {
namespace {

std::vector<Slice> of_each_family(Whole& whole, const kube::Subject& subject) {
  const Homes homes(whole.cluster());
  for (size_t workload = 0; workload < whole.cluster().workloads.size(); ++workload) {
    if (!whole.tallies(workload, false).empty() || homes.confine(workload) || homes.may_be_awaited(workload)) return {};
  }
  const std::vector<kube::Members> families = whole.families();
  const Reliances reliances(families, whole);
  for (size_t family = 0; family < families.size(); ++family) {
    if (reliances.of(family) != Reliance{}) return {};
  }
  const Cutter cutter(whole.cluster(), whole.strikes());
  std::vector<Slice> slices;
  for (const kube::Members& family : families)
    std::ranges::move(cutter.named(family, {}, whole.lists_any("sums_over_nodes", subject.properties)),
                      std::back_inserter(slices));
  return slices;
}

// Any node is taken to be removable that its own settings do not protect.
std::vector<Slice> of_each_race(Whole& whole) {
  const Cutter cutter(whole.cluster(), whole.strikes());
  const Removals removals(whole, true, false);
  std::vector<Slice> slices;
  for (const kube::Members& family : whole.families()) {
    for (const Race& race : removals.races_of(family))
      slices.push_back(cutter.race(race.workload, race.node, race.racer));
  }
  return slices;
}

bool is_about_routes_alone(Whole& whole, const kube::Subject& subject) {
  return !subject.properties.empty() && whole.listed_in("about_routes", subject.properties) == subject.properties &&
         !whole.cluster().overloads && whole.is_true("pods_get_their_grace_periods");
}

// Any pod is taken to be deleted at some time.
std::vector<Slice> of_each_routed_pod(Whole& whole) {
  const Cutter cutter(whole.cluster(), whole.strikes());
  const Surroundings around{.shortage = Shortage::Brief, .reliance = {.unmet_needs = Shortage::Lasting}};
  std::vector<Slice> slices;
  for (size_t workload = 0; workload < whole.cluster().workloads.size(); ++workload) {
    if (!whole.is_true("is_routed", {static_cast<core::Int>(workload)})) continue;
    for (Life& life : cutter.lives(workload, around, true)) slices.push_back(std::move(life.slice));
  }
  return slices;
}

std::vector<std::string> asked_of_races(Whole& whole, const kube::Subject& subject,
                                        const std::vector<std::string>& varied) {
  if (!subject.properties.empty())
    return whole.listed_in("about_the_race", subject.properties) == subject.properties ? subject.properties
                                                                                       : std::vector<std::string>();
  if (!whole.is_true("has_autoscaler") || whole.listed_in("waits_of_the_race", varied) != varied) return {};
  std::vector<std::string> defaults;
  for (const core::Property& property : whole.world().properties()) {
    if (property.applies && property.by_default) defaults.push_back(property.name);
  }
  return whole.listed_in("about_the_race", defaults);
}

}  // namespace

Pieces loose_slices(driver::Programs& programs, const kube::Subject& subject, const std::vector<std::string>& varied) {
  Budget budget;
  Whole whole(programs, subject, budget);
  if (whole.lists_any("parameters_of_the_cut", varied)) return {};
  Pieces pieces{.properties = subject.properties, .may_fail_alone = true};
  std::vector<Slice> slices;
  if (is_about_routes_alone(whole, subject)) {
    slices = of_each_routed_pod(whole);
  } else if (!has_controller_over_all(whole.cluster())) {
    pieces.may_fail_alone = false;
    slices = of_each_family(whole, subject);
  } else if (!whole.lists_any("parameters_of_the_races", varied)) {
    pieces.properties = asked_of_races(whole, subject, varied);
    if (!pieces.properties.empty()) slices = of_each_race(whole);
  }
  std::set<std::string> shapes;
  for (Slice& slice : slices) {
    if (!shapes.insert(kube::shape_of(slice.inputs)).second) continue;
    pieces.models.emplace_back([&, slice = std::move(slice)](const Variation& variation) {
      return programs.compile(programs.of(subject, slice.model), subject.settings, slice.inputs, variation);
    });
  }
  return pieces;
}

}  // namespace kr::slices
