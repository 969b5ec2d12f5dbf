// Fairness in a quotient, where a step can rename the members (Emerson and Sistla, 1997).
//
// Follow the renamings from one node of a component, and every other node gets a frame: what its members are called
// there. Where two ways to a node disagree about a member, a real run round the component has those two members trade
// places. Members that can do so form an orbit. The real loops do to each member of an orbit what the quotient does to
// any, so an action counts as taken, or as disabled, if its like for other members of the same orbits is. For an action
// of several members that may be too generous, which can only make more loops fair.
#pragma once

#include <map>

#include "search/temporal/components.hpp"
#include "search/temporal/fairness.hpp"

namespace kr::temporal {

// A tally for each way in which the nodes of a component name its orbits. Without renamings there is one.
class Viewpoints {
 public:
  Viewpoints(const Graph& graph, const Tally& tally);

  // For the component that is being visited. It leaves the tallies clear.
  void enter(std::span<const NodeId> component, const Components& components);
  Tally& of(NodeId node) { return tallies_[orbits_.empty() ? 0 : views_[places_[node]]]; }
  // Makes each tally that of the whole component.
  void pool();

 private:
  void find_frames(std::span<const NodeId> component, const Components& components);
  std::uint16_t orbit_of(std::uint16_t member);

  const Graph& graph_;
  std::vector<Tally> tallies_;
  std::vector<NodeId> places_;  // Of each node in the component.
  // By place.
  std::vector<std::uint16_t> frames_;
  std::vector<std::uint32_t> views_;
  search::Permutation parents_;  // A forest, with a tree for each orbit.
  // For each tally, the orbit of each member.
  std::map<search::Permutation, std::uint32_t> orbits_;
};

}  // namespace kr::temporal
