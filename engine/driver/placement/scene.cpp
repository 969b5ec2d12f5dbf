#include "driver/placement/scene.hpp"

#include <algorithm>
#include <map>

namespace kr::placement {
namespace {

std::vector<Flock::Kind> kinds_in(const Crowd& crowd, const std::vector<Tally>& tallies) {
  std::vector<Flock::Kind> kinds;
  const auto add = [&](size_t workload, bool is_terminating) {
    std::vector<Int> weights;
    weights.reserve(tallies.size());
    for (const Tally& tally : tallies)
      weights.push_back(is_terminating && tally.skips_terminating ? 0 : tally.weights[workload]);
    const auto alike = std::ranges::find(kinds, weights, &Flock::Kind::weights);
    if (alike == kinds.end()) {
      kinds.push_back({std::move(weights), {workload}, is_terminating});
    } else if (!is_terminating) {
      alike->workloads.push_back(workload);
    }
  };
  for (const size_t workload : crowd.workloads) add(workload, false);
  for (const size_t workload : crowd.workloads) {
    if (crowd.may_be_terminating) add(workload, true);
  }
  return kinds;
}

bool weighs_nothing(const Flock::Kind& kind) {
  return std::ranges::all_of(kind.weights, [](Int weight) { return weight == 0; });
}

void limit_each(std::vector<Flock::Kind>& kinds, Int most_of_a_workload, size_t waiting) {
  for (Flock::Kind& kind : kinds) {
    const Int most = most_of_a_workload * std::ssize(kind.workloads) - std::ranges::count(kind.workloads, waiting);
    if (!kind.is_terminating) kind.most = std::max<Int>(most, 0);
  }
}

void join(const Crowd& crowd, Flock& flock) {
  flock.free += crowd.most - std::ssize(crowd.fixtures);
  flock.all_fixtures += std::ssize(crowd.fixtures);
  flock.left_behind += crowd.left_behind;
  for (const Crowd::Fixture& fixture : crowd.fixtures) ++flock.fixtures[fixture.node];
  if (crowd.reaches_all) {
    flock.room_everywhere += crowd.most_on_a_node;
    return;
  }
  for (size_t node = 0; node < flock.more_room.size(); ++node)
    flock.more_room[node] += crowd.reach[node] ? crowd.most_on_a_node : 0;
}

}  // namespace

// To take several crowds as one only lets them share their numbers. That is not done where a least number counts, or
// one of them has no most.
Scene::Scene(const Question& question)
    : question(question),
      nodes(question.admitting.size()),
      has_closures(question.closures.has_strikes() || question.closures.turnover.has_a_remover()),
      fixed(question.tallies.size(), std::vector<Int>(nodes)) {
  const std::vector<Tally>& tallies = question.tallies;
  std::map<std::vector<Int>, size_t> by_weights;
  for (size_t index = 0; index < question.crowds.size(); ++index) {
    const Crowd& crowd = question.crowds[index];
    std::vector<Flock::Kind> kinds = kinds_in(crowd, tallies);
    const bool has_the_pod = index == question.crowd;
    if (!has_the_pod && std::ranges::all_of(kinds, weighs_nothing)) continue;
    bool attracts = false;
    for (size_t tally = 0; tally < tallies.size(); ++tally) {
      for (const auto [workload, node] : crowd.fixtures) fixed[tally][node] += tallies[tally].weights[workload];
      const auto counts = [&](const Flock::Kind& kind) { return kind.weights[tally] > 0; };
      attracts = attracts || (tallies[tally].demand == Tally::Demand::AtLeastOne && std::ranges::all_of(kinds, counts));
    }
    const bool is_boundless = crowd.is_daemon && question.closures.turnover.grows;
    const bool stands_alone = has_the_pod || attracts || kinds.size() > 1 || is_boundless;
    const size_t place =
        stands_alone ? flocks.size() : by_weights.emplace(kinds[0].weights, flocks.size()).first->second;
    if (kinds.size() > 1) limit_each(kinds, crowd.most_of_a_workload, question.workload);
    if (place == flocks.size()) {
      flocks.push_back({.kinds = std::move(kinds),
                        .free = has_the_pod ? -1 : 0,
                        .fixtures = std::vector<Int>(nodes),
                        .more_room = std::vector<Int>(nodes),
                        .fewest = attracts ? crowd.fewest : 0,
                        .is_on_every_node = attracts && crowd.is_on_every_node,
                        .has_the_pod = has_the_pod});
    } else {
      std::ranges::copy(kinds[0].workloads, std::back_inserter(flocks[place].kinds[0].workloads));
    }
    join(crowd, flocks[place]);
  }
}

}  // namespace kr::placement
