#include "search/temporal/state_graph.hpp"

#include <numeric>
#include <utility>

namespace kr::temporal {

using search::Stepper;

namespace {

std::optional<search::RowSet> states_without_zones(const search::Space& space) {
  if (space.clocks().tracked().empty()) return {};
  search::RowSet states(space.problem().layout.words);
  for (const search::Block& block : space.all_levels()) {
    space.budget().check();
    for (size_t i = 0; i < block.count; ++i) states.insert(block.states + i * space.words());
  }
  return states;
}

}  // namespace

StateGraph::StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry)
    : problem_(searched.problem()),
      enablings_(enablings),
      budget_(searched.budget()),
      no_clocks_(problem_, {std::vector<bool>(problem_.model.actions.size())}),
      crew_(searched.crew()),
      states_(problem_.layout.words) {
  for (size_t i = 0; i < searched.workers(); ++i) steppers_.emplace_back(problem_, backends, no_clocks_, symmetry);
}

StateGraph::StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry,
                       Names names, size_t most)
    : StateGraph(searched, enablings, backends, symmetry) {
  names_ = names;
  for (int index = 0; index < std::ssize(problem_.model.initial); ++index) {
    std::vector<Word> state = problem_.layout.pack(problem_.model.initial[index]);
    if (names == Names::Canonical) steppers_[0].symmetry().canonicalize(state.data(), 1);
    if (states_.insert(state.data()) == initial_.size()) initial_.push_back(index);
  }
  const std::optional<search::RowSet> in_time = states_without_zones(searched);
  const Filter time_allows = [&](Stepper& stepper, const Word*, size_t, search::Successors next) {
    std::vector<NodeId> found;
    in_time.value().find_all(names == Names::Canonical ? next.states : stepper.canonical(next.states, next.count),
                             next.count, found);
    std::vector<bool> taken(next.count);
    for (size_t i = 0; i < next.count; ++i) taken[i] = found[i] != kNoNode;
    return taken;
  };
  explore(backends, in_time ? time_allows : Filter(), most);
}

StateGraph::StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, search::RowSet seeds,
                       const Filter& filter, size_t most)
    : StateGraph(searched, enablings, backends, true) {
  states_ = std::move(seeds);
  explore(backends, filter, most);
}

// Threads expand a round of states and look their successors up. One then numbers those that are new, in order.
void StateGraph::explore(search::Backends& backends, const Filter& filter, size_t most) {
  constexpr size_t kBatchesInRound = 128;
  const size_t batch = steppers_[0].batch();
  std::vector<Expansion> expansions(kBatchesInRound);
  while (size() < states_.size()) {
    if (size() >= most && size() >= initial_.size()) return drop_loose_edges();
    if (level_ends_.empty() || size() == level_ends_.back()) level_ends_.push_back(states_.size());
    const NodeId first = size();
    const auto last = static_cast<NodeId>(
        std::min({level_ends_.back(), first + kBatchesInRound * batch, std::max(most, initial_.size())}));
    backends.reconsider();
    in_batches(first, last, [&](Stepper& stepper, NodeId from, size_t count) {
      expand(stepper, from, count, filter, expansions[(from - first) / batch]);
    });
    for (size_t i = 0; size() < last; ++i) append(expansions[i]);
    budget_.count(states_.size(), static_cast<int>(level_ends_.size()) - 1);
    // Enough for a vector to move, and for the analyses that follow.
    if (last - first > batch) budget_.reserve(edges.size() * sizeof(Edge) + states_.size() * 32);
  }
}

void StateGraph::drop_loose_edges() {
  size_t kept = 0;
  for (NodeId node = 0; node < size(); ++node) {
    for (size_t at = std::exchange(first_edge[node], kept); at < first_edge[node + 1]; ++at) {
      if (edges[at].target < size()) edges[kept++] = edges[at];
    }
  }
  first_edge.back() = kept;
  edges.resize(kept);
}

void StateGraph::in_batches(NodeId first, NodeId last, const std::function<void(Stepper&, NodeId, size_t)>& work) {
  const size_t batch = steppers_[0].batch();
  crew_.share((last - first + batch - 1) / batch, [&](size_t worker, size_t task) {
    budget_.check();
    const size_t from = first + task * batch;
    work(steppers_[worker], static_cast<NodeId>(from), std::min(batch, last - from));
  });
}

void StateGraph::expand(Stepper& stepper, NodeId first, size_t count, const Filter& filter, Expansion& into) const {
  const size_t words = problem_.layout.words;
  const Word* rows = stepper.probe_plainly(enablings_.probe(), states_[first], count);
  into.enablings.assign(rows, rows + count * core::row_words(problem_.probes[enablings_.probe()]));

  const search::Successors next = names_ == Names::Canonical ? stepper.expand(states_[first], count)
                                                             : stepper.expand_plainly(states_[first], count);
  static_assert(search::RowSet::kAbsent == kNoNode);
  std::vector<NodeId> known;
  states_.find_all(next.states, next.count, known);
  std::vector<bool> dropped(next.count);
  if (filter) {
    std::vector<core::Cause> causes;
    std::vector<Word> targets;
    for (size_t i = 0; i < next.count; ++i) {
      if (known[i] != kNoNode) continue;
      causes.push_back(next.causes[i]);
      std::copy_n(next.states + i * words, words, std::back_inserter(targets));
    }
    const std::vector<bool> taken =
        filter(stepper, states_[first], count, {targets.data(), causes.data(), causes.size()});
    for (size_t i = 0, asked = 0; i < next.count; ++i) dropped[i] = known[i] == kNoNode && !taken[asked++];
  }

  // A counting sort by source keeps each one's successors in the order of their actions.
  into.degrees.assign(count, 0);
  for (size_t i = 0; i < next.count; ++i) into.degrees[core::source_of(next.causes[i])] += dropped[i] ? 0 : 1;
  std::vector<size_t> places(count);
  std::exclusive_scan(into.degrees.begin(), into.degrees.end(), places.begin(), size_t{0});
  std::vector<size_t> order(places.back() + into.degrees.back());
  for (size_t i = 0; i < next.count; ++i) {
    if (!dropped[i]) order[places[core::source_of(next.causes[i])]++] = i;
  }
  into.edges.clear();
  into.fresh.clear();
  for (const size_t i : order) {
    into.edges.push_back({known[i], static_cast<std::uint16_t>(core::action_of(next.causes[i]))});
    if (known[i] == kNoNode) std::copy_n(next.states + i * words, words, std::back_inserter(into.fresh));
  }
}

void StateGraph::append(const Expansion& expansion) {
  const size_t row_words = expansion.enablings.size() / expansion.degrees.size();
  for (size_t i = 0; i < expansion.degrees.size(); ++i) {
    enabling.push_back(enablings_.add(expansion.enablings.data() + i * row_words));
    first_edge.push_back(first_edge.back() + expansion.degrees[i]);
  }
  const Word* fresh = expansion.fresh.data();
  for (Edge edge : expansion.edges) {
    if (edge.target == kNoNode) {
      edge.target = static_cast<NodeId>(states_.insert(fresh));
      fresh += problem_.layout.words;
    }
    edges.push_back(edge);
  }
}

void StateGraph::label(const Question& question) {
  std::vector<size_t> step_bits(problem_.model.actions.size());
  for (size_t i = 0; i < question.marked_actions.size(); ++i)
    step_bits[question.marked_actions[i]] = Question::kFirstStep + i;
  const size_t row_words = core::row_words(problem_.probes[question.probe]);
  std::vector<std::uint8_t> labels(size());
  in_batches(0, size(), [&](Stepper& stepper, NodeId first, size_t count) {
    const Word* row = stepper.probe_plainly(question.probe, states_[first], count);
    for (size_t node = first; node < first + count; ++node, row += row_words) {
      labels[node] = static_cast<std::uint8_t>(row[0]);
      for (size_t at = first_edge[node]; at < first_edge[node + 1]; ++at) {
        const size_t bit = step_bits[edges[at].action];
        edges[at].marked = bit != 0 && core::row_bit(row, bit);
      }
    }
  });
  for (const auto& [set, bit] : {std::pair{&awaited, Question::kAwaited}, std::pair{&premise, Question::kPremise},
                                 std::pair{&assuming, Question::kAssuming}}) {
    set->resize(size());
    for (NodeId node = 0; node < size(); ++node) (*set)[node] = (labels[node] >> bit & 1) != 0;
  }
}

}  // namespace kr::temporal
