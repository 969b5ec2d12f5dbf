#include "driver/slices/census.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kube/objects/relations.hpp"

namespace kr::slices {
namespace {

using core::Int;
using placement::Crowd;

void count_pods(Crowd& crowd, const Facts& facts, Moment moment, bool grows, Whole& whole) {
  const auto first = static_cast<Int>(crowd.workloads.front());
  const bool is_daemon = crowd.is_daemon;
  const bool is_boundless = is_daemon && grows;
  const bool is_over = moment == Moment::InTheEnd;
  Int slots = 0;
  for (const size_t workload : crowd.workloads) slots += std::ssize(whole.slots_of(workload));
  if (whole.is_true("fills_the_cluster", {first})) {
    crowd.most = crowd.most_of_a_workload = crowd.most_on_a_node = whole.number("countless");
    crowd.fixtures.clear();
    return;
  }
  if (facts.contains(kNoPodComes)) {
    crowd.reach.assign(crowd.reach.size(), false);
    for (const Crowd::Fixture& place : crowd.fixtures) crowd.reach[place.node] = true;
  }
  const bool is_gone = is_over && facts.contains(kPodsEndUpGone);
  if (is_gone) crowd.reach.assign(crowd.reach.size(), false);
  if (is_gone || !facts.contains(kPodsStayPut)) crowd.fixtures.clear();
  const bool none_terminates = facts.contains(kPodsStayPut) || facts.contains(kOnlyDrainsTakePods) ||
                               (is_over && facts.contains(kCountsEndUpUsual));
  if (!none_terminates && !facts.contains(kCountsStayUsual)) {
    crowd.most = crowd.most_of_a_workload = crowd.most_on_a_node = slots;
    if (is_boundless) crowd.most = crowd.most_of_a_workload = whole.number("countless");
    crowd.may_be_terminating = true;
    return;
  }

  const Int usual = whole.number("usual_pods", {first});
  crowd.most = std::max(is_daemon ? usual * std::ssize(crowd.reach) : usual, std::ssize(crowd.fixtures));
  if (is_boundless) crowd.most = whole.number("countless");
  crowd.most_on_a_node = is_daemon ? usual : crowd.most;
  crowd.most_of_a_workload = is_daemon ? crowd.most : whole.number("usual_pods_of_template", {first});
  const bool leaves_nothing = facts.contains(kNoPodComes) || (is_over && facts.contains(kNothingIsLeftBehind));
  crowd.left_behind = leaves_nothing || facts.contains(kCountsStayUsual) ? 0 : slots;
  crowd.may_be_terminating = !leaves_nothing || !none_terminates;
  if (!is_over || !facts.contains(kPodsEndUpPlaced) || !whole.is_true("closures_last")) return;
  crowd.fewest = whole.number("fewest_pods", {first});
  crowd.is_on_every_node = is_daemon && std::exchange(crowd.fewest, 0) > 0 && crowd.workloads.size() == 1;
}

// Its pods keep apart from each other, and the scheduler never loses sight of one.
void keep_apart(Crowd& crowd, const std::vector<Crowd::Fixture>& places, Whole& whole) {
  const auto first = static_cast<Int>(crowd.workloads.front());
  std::set<size_t> nodes;
  const auto is_alone = [&](const Crowd::Fixture& place) { return nodes.insert(place.node).second; };
  if (std::ranges::all_of(places, is_alone) && whole.is_true("has_one_pod_on_a_node", {first}))
    crowd.most_on_a_node = 1;
}

// A drain that is given up leaves its node open, and some of its pods elsewhere.
void count_movers(Crowd& crowd, const placement::Closures& closures) {
  if (!crowd.is_daemon)
    std::erase_if(crowd.fixtures, [&](const Crowd::Fixture& place) { return closures.turnover.may_lack(place.node); });
  std::map<size_t, Int> on_node;
  for (const Crowd::Fixture& place : crowd.fixtures) {
    if (!closures.besides[place.node]) ++on_node[place.node];
  }
  std::multiset<Int, std::greater<>> counts;
  for (const auto& [node, count] : on_node) counts.insert(count);
  const auto unstruck = std::next(counts.begin(), std::min<Int>(closures.most, std::ssize(counts)));
  crowd.movers = crowd.most - std::accumulate(unstruck, counts.end(), Int{0});
}

}  // namespace

std::vector<Crowd::Fixture> starting_places(const kube::Cluster& cluster) {
  std::map<std::string_view, size_t> nodes;
  for (const kube::Node& node : cluster.nodes) nodes.emplace(node.name, nodes.size());
  std::vector<Crowd::Fixture> places;
  for (const kube::PodSlot& slot : cluster.pods) {
    if (slot.start && !slot.start->node_name.empty())
      places.push_back({slot.workload, nodes.at(slot.start->node_name)});
  }
  return places;
}

Zones all_zones(const kube::Cluster& cluster) {
  Zones zones;
  while (zones.size() < cluster.zones.size()) zones.insert(zones.size());
  return zones;
}

std::vector<Zones> zones_lost_together(Whole& whole) {
  constexpr size_t kMostSets = 64;
  const Zones zones = all_zones(whole.cluster());
  std::set<Zones> sets{{}};
  for (Int loss = std::min<Int>(whole.number("lost_zones"), std::ssize(zones)); loss > 0; --loss) {
    if (sets.size() > kMostSets) return {zones};
    for (const Zones& earlier : std::exchange(sets, {})) {
      for (const size_t zone : zones) {
        if (Zones more = earlier; more.insert(zone).second) sets.insert(std::move(more));
      }
    }
  }
  return {sets.begin(), sets.end()};
}

Census::Census(const std::vector<kube::Members>& families, const std::vector<Facts>& facts, Moment moment,
               const placement::Turnover& turnover, const Zones& lost, Whole& whole)
    : crowd_of(whole.cluster().workloads.size()), closures{whole.number("closures"), {}, turnover} {
  const kube::Cluster& cluster = whole.cluster();
  for (Int node = 0; node < std::ssize(cluster.nodes); ++node) {
    const std::optional<size_t> zone = cluster.nodes[node].zone;
    closures.besides.push_back(whole.is_true("may_close_anyway", {node}) || (zone && lost.contains(*zone)));
  }
  std::vector<size_t> family_of;
  std::map<size_t, size_t> crowd_of_app;
  for (size_t family = 0; family < families.size(); ++family) {
    for (const size_t workload : families[family]) {
      const std::optional<kube::Template>& of_app = cluster.workloads[workload].of_app;
      const size_t place = of_app ? crowd_of_app.emplace(of_app->app, crowds.size()).first->second : crowds.size();
      if (place == crowds.size()) {
        crowds.push_back({.reach = placement::NodeSet(cluster.nodes.size()),
                          .is_daemon = is_daemon_set(cluster, cluster.workloads[workload])});
        family_of.push_back(family);
      }
      Crowd& crowd = crowds[crowd_of[workload] = place];
      crowd.workloads.push_back(workload);
      placement::add_to(crowd.reach, whole.reach(workload, turnover.grows));
    }
  }
  for (const Crowd::Fixture& place : starting_places(cluster)) {
    Crowd& crowd = crowds[crowd_of[place.workload]];
    crowd.fixtures.push_back(place);
    crowd.reach[place.node] = true;
  }
  for (size_t index = 0; index < crowds.size(); ++index) {
    const std::vector<Crowd::Fixture> places = crowds[index].fixtures;
    count_pods(crowds[index], facts[family_of[index]], moment, turnover.grows, whole);
    keep_apart(crowds[index], places, whole);
    count_movers(crowds[index], closures);
    crowds[index].reaches_all = std::ranges::count(crowds[index].reach, false) == 0;
  }
}

}  // namespace kr::slices
