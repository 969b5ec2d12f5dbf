#include "search/temporal/viewpoints.hpp"

#include <algorithm>

namespace kr::temporal {

Viewpoints::Viewpoints(const Graph& graph, const Tally& tally)
    : graph_(graph), tallies_{tally}, places_(graph.renamings.empty() ? 0 : graph.size()) {}

std::uint16_t Viewpoints::orbit_of(std::uint16_t member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

void Viewpoints::find_frames(std::span<const NodeId> component, const Components& components) {
  const size_t members = graph_.symmetry->identity().size();
  for (const NodeId node : component) places_[node] = kNoNode;
  frames_ = parents_ = graph_.symmetry->identity();
  frames_.resize(component.size() * members);
  std::vector<NodeId> met{component[0]};
  places_[component[0]] = 0;
  for (size_t place = 0; place < met.size(); ++place) {
    for (const Edge& edge : graph_.out(met[place])) {
      if (!components.inside(met[place], edge)) continue;
      const bool is_new = places_[edge.target] == kNoNode;
      if (is_new) {
        places_[edge.target] = met.size();
        met.push_back(edge.target);
      }
      const search::Permutation& renaming = graph_.permutations[graph_.renaming_of(edge)];
      for (size_t member = 0; member < members; ++member) {
        const std::uint16_t here = frames_[place * members + member];
        std::uint16_t& there = frames_[places_[edge.target] * members + renaming[member]];
        if (is_new) there = here;
        if (there == here) continue;
        const std::uint16_t joined = orbit_of(here);
        parents_[orbit_of(there)] = joined;
      }
    }
  }
}

void Viewpoints::enter(std::span<const NodeId> component, const Components& components) {
  orbits_.clear();
  const auto renames = [&](NodeId node) {
    return std::ranges::any_of(graph_.out(node), [&](const Edge& edge) {
      return graph_.renaming_of(edge) != 0 && components.inside(node, edge);
    });
  };
  if (!graph_.renamings.empty() && std::ranges::any_of(component, renames)) {
    find_frames(component, components);
    search::Permutation orbits(parents_.size());
    views_.resize(component.size());
    for (size_t place = 0; place < component.size(); ++place) {
      for (size_t member = 0; member < orbits.size(); ++member)
        orbits[member] = orbit_of(frames_[place * orbits.size() + member]);
      views_[place] = orbits_.try_emplace(orbits, orbits_.size()).first->second;
    }
  }
  while (tallies_.size() < orbits_.size()) tallies_.push_back(tallies_.front());
  for (size_t view = 0; view < std::max<size_t>(orbits_.size(), 1); ++view) tallies_[view].clear();
}

void Viewpoints::pool() {
  if (orbits_.empty()) return;
  const std::vector<int>& actions = tallies_.front().actions();
  std::vector<Tally::Fate> fates(actions.empty() ? 0 : graph_.symmetry->action_count());
  for (const auto& [orbits, view] : orbits_) {
    for (const int action : actions)
      fates[graph_.symmetry->move_action(action, orbits)].add(tallies_[view].fate(action));
  }
  for (const auto& [orbits, view] : orbits_) {
    for (const int action : actions) tallies_[view].set(action, fates[graph_.symmetry->move_action(action, orbits)]);
  }
}

}  // namespace kr::temporal
