#include "search/temporal/fairness.hpp"

#include "search/temporal/viewpoints.hpp"

namespace kr::temporal {

Tally::Tally(const Enablings& enablings, bool fair)
    : enablings_(enablings),
      weak_(fair ? enablings.with_fairness(core::Fairness::Weak) : ActionSet(enablings.words())),
      strong_(fair ? enablings.with_fairness(core::Fairness::Strong) : ActionSet(enablings.words())) {
  clear();
}

void Tally::clear() {
  everywhere_.assign(weak_.size(), ~Word{0});
  somewhere_.assign(weak_.size(), 0);
  taken_.assign(weak_.size(), 0);
}

void Tally::add_state(std::uint32_t row) {
  const Word* enabled = enablings_.enabled(row);
  for (size_t w = 0; w < weak_.size(); ++w) {
    everywhere_[w] &= enabled[w];
    somewhere_[w] |= enabled[w];
  }
}

Tally::Fate Tally::fate(int action) const {
  const size_t bit = enablings_.bit(action);
  return {core::row_bit(everywhere_.data(), bit), core::row_bit(somewhere_.data(), bit),
          core::row_bit(taken_.data(), bit)};
}

void Tally::set(int action, Fate fate) {
  const size_t bit = enablings_.bit(action);
  for (const auto& [set, value] : {std::pair{&everywhere_, fate.is_always_enabled},
                                   std::pair{&somewhere_, fate.is_ever_enabled}, std::pair{&taken_, fate.is_taken}})
    core::Field{static_cast<int>(bit / 64), static_cast<int>(bit % 64), 1}.set(set->data(), value ? 1 : 0);
}

bool Tally::starves() const {
  Word any = 0;
  for (size_t w = 0; w < weak_.size(); ++w) any |= starved(w);
  return any != 0;
}

bool Tally::slights(std::uint32_t row) const {
  Word any = 0;
  for (size_t w = 0; w < weak_.size(); ++w) any |= slighted(w) & enablings_.enabled(row)[w];
  return any != 0;
}

bool Tally::is_free(std::uint32_t row) const {
  Word any = 0;
  for (size_t w = 0; w < weak_.size(); ++w) any |= stuck(w) & enablings_.pressing(row)[w];
  return any == 0 && !enablings_.urgent(row);
}

Parts fair_parts(const Graph& graph, const Tally& tally, const NodeSet& region, const NodeSet& wanted, Budget& budget) {
  Parts parts{std::vector<std::uint32_t>(graph.size())};
  Components components(graph, budget);
  Viewpoints views(graph, tally);
  std::vector<std::vector<NodeId>> pending{members(region)};

  const auto judge = [&](std::span<const NodeId> component) {
    bool has_wanted = false;
    views.enter(component, components);
    for (const NodeId node : component) {
      views.of(node).add_state(graph.enabling[node]);
      has_wanted = has_wanted || wanted[node];
      for (const Edge& edge : graph.out(node)) {
        if (!components.inside(node, edge)) continue;
        views.of(node).add_step(edge.action);
        has_wanted = has_wanted || edge.marked;
      }
    }
    views.pool();
    const auto is_free = [&](NodeId node) { return views.of(node).is_free(graph.enabling[node]); };
    if (views.of(component[0]).starves() || std::ranges::none_of(component, is_free)) return;

    std::vector<NodeId> kept;
    std::ranges::copy_if(component, std::back_inserter(kept),
                         [&](NodeId node) { return !views.of(node).slights(graph.enabling[node]); });
    if (kept.size() == component.size()) {
      for (const NodeId node : component) parts.of_node[node] = static_cast<std::uint32_t>(parts.wanted.size());
      parts.wanted.push_back(has_wanted);
    } else if (!kept.empty()) {
      pending.push_back(std::move(kept));
    }
  };

  while (!pending.empty()) {
    const std::vector<NodeId> nodes = std::move(pending.back());
    pending.pop_back();
    components.split(nodes, judge);
  }
  return parts;
}

}  // namespace kr::temporal
