#include "search/temporal/state_graph.hpp"

#include <cstring>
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

size_t words_for(const search::Permutation& permutation) {
  return std::span(permutation).size_bytes() / sizeof(Word) + 1;
}

void add_as_a_row(const search::Permutation& permutation, std::vector<Word>& rows) {
  const size_t first = rows.size();
  rows.resize(first + words_for(permutation));
  std::memcpy(&rows[first], permutation.data(), std::span(permutation).size_bytes());
}

// Moves to the front those of a batch of states in which the wait begins, and returns their number.
size_t keep_arousing(Stepper& stepper, const Question& question, const search::Problem& problem, Word* states,
                     size_t count) {
  const size_t words = problem.layout.words;
  const Word* row = stepper.probe_plainly(question.probe, states, count);
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i, row += core::row_words(problem.probes[question.probe])) {
    if (core::row_bit(row, Question::kPremise) && !core::row_bit(row, Question::kAwaited))
      std::memmove(states + kept++ * words, states + i * words, words * sizeof(Word));
  }
  return kept;
}

}  // namespace

StateGraph::StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry,
                       const std::vector<int>* pinned)
    : problem_(searched.problem()),
      enablings_(enablings),
      budget_(searched.budget()),
      no_clocks_(problem_, {std::vector<bool>(problem_.model.actions.size())}),
      crew_(searched.crew()),
      states_(problem_.layout.words) {
  for (size_t i = 0; i < searched.workers(); ++i) {
    workers_.push_back({Stepper(problem_, backends, no_clocks_, symmetry),
                        search::Symmetry(problem_.model, problem_.layout, symmetry && pinned != nullptr,
                                         pinned != nullptr ? *pinned : std::vector<int>())});
  }
}

StateGraph::StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry,
                       size_t most)
    : StateGraph(searched, enablings, backends, symmetry, nullptr) {
  in_time_ = states_without_zones(searched);
  add_initial_states();
  explore(backends, most);
}

StateGraph::StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry,
                       const std::vector<int>& pinned, const Question* waits_of)
    : StateGraph(searched, enablings, backends, symmetry, &pinned) {
  waits_of_ = waits_of;
  has_every_state_ = waits_of == nullptr;
  if (const search::Symmetry& names = workers_[0].names; !names.trivial()) {
    this->symmetry = &names;
    known_renamings_ = search::RowSet(words_for(names.identity()));
    std::vector<Word> identity;
    add_as_a_row(names.identity(), identity);
    known_renamings_.insert(identity.data());
  }
  if (has_every_state_) {
    add_initial_states();
  } else {
    in_time_ = states_without_zones(searched);
  }
  add_states_of(searched, pinned);
  explore(backends, kWhole);
  for (size_t row = 0; row < known_renamings_.size(); ++row) {
    search::Permutation& permutation = permutations.emplace_back(this->symmetry->identity());
    std::memcpy(permutation.data(), known_renamings_[row], std::span(permutation).size_bytes());
  }
}

void StateGraph::add_initial_states() {
  for (int index = 0; index < std::ssize(problem_.model.initial); ++index) {
    std::vector<Word> state = problem_.layout.pack(problem_.model.initial[index]);
    workers_[0].names.canonicalize(state.data(), 1);
    if (states_.insert(state.data()) == initial_.size()) initial_.push_back(index);
  }
}

// All of them, or those in which a wait begins.
void StateGraph::add_states_of(search::Space& searched, const std::vector<int>& pinned) {
  const size_t words = problem_.layout.words;
  const search::Symmetry& twins = workers_[0].stepper.symmetry();
  std::vector<std::vector<Word>> found(workers_.size());
  for (const search::Permutation& way : twins.ways_to_name(pinned)) {
    searched.visit(searched.all_levels(), [&](size_t index, const Word* states, size_t count) {
      std::vector<Word>& own = found[index];
      const size_t first = own.size();
      own.resize(first + count * words);
      twins.rename_all(way, searched.stepper(index).without_zones(states, count), count, &own[first]);
      if (waits_of_ != nullptr)
        own.resize(first + keep_arousing(workers_[index].stepper, *waits_of_, problem_, &own[first], count) * words);
      if (!pinned.empty()) workers_[index].names.canonicalize(own.data() + first, (own.size() - first) / words);
    });
    for (std::vector<Word>& own : found) {
      budget_.reserve(2 * own.size() * sizeof(Word));
      states_.reserve(states_.size() + own.size() / words);
      states_.insert_all(own.data(), own.size() / words);
      own.clear();
    }
  }
}

// Threads expand a round of states and look their successors up. One then numbers those that are new, in order.
void StateGraph::explore(search::Backends& backends, size_t most) {
  constexpr size_t kBatchesInRound = 128;
  const size_t batch = workers_[0].stepper.batch();
  std::vector<Expansion> expansions(kBatchesInRound);
  int depth = -1;
  for (size_t level_end = 0; size() < states_.size();) {
    if (size() >= most && size() >= initial_.size()) return drop_loose_edges();
    if (size() == level_end) {
      level_end = states_.size();
      ++depth;
    }
    const NodeId first = size();
    const auto last =
        static_cast<NodeId>(std::min({level_end, first + kBatchesInRound * batch, std::max(most, initial_.size())}));
    backends.reconsider();
    in_batches(first, last, [&](Worker& worker, NodeId from, size_t count) {
      expand(worker, from, count, expansions[(from - first) / batch]);
    });
    for (size_t i = 0; size() < last; ++i) append(expansions[i]);
    budget_.count(states_.size(), depth);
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

void StateGraph::in_batches(NodeId first, NodeId last, const std::function<void(Worker&, NodeId, size_t)>& work) {
  const size_t batch = workers_[0].stepper.batch();
  crew_.share((last - first + batch - 1) / batch, [&](size_t worker, size_t task) {
    budget_.check();
    const size_t from = first + task * batch;
    work(workers_[worker], static_cast<NodeId>(from), std::min(batch, last - from));
  });
}

void StateGraph::Lookups::look_up(const search::RowSet& set, const Word* rows, size_t count) {
  set.find_all(rows, count, numbers);
  absent.clear();
  for (size_t i = 0; i < count; ++i) {
    if (numbers[i] == search::RowSet::kAbsent)
      absent.insert(absent.end(), rows + i * set.words(), rows + (i + 1) * set.words());
  }
}

void StateGraph::Lookups::add_absent(search::RowSet& set) {
  if (absent.empty()) return;
  std::vector<std::uint32_t> added;
  set.insert_all(absent.data(), absent.size() / set.words(), &added);
  auto next = added.begin();
  for (std::uint32_t& number : numbers) {
    if (number == search::RowSet::kAbsent) number = *next++;
  }
}

std::vector<bool> StateGraph::admit(Worker& worker, const std::vector<Word>& states) const {
  const size_t words = problem_.layout.words;
  const size_t count = states.size() / words;
  std::vector<bool> admitted(count, !has_every_state_);
  for (size_t first = 0; first < count && waits_of_ != nullptr; first += core::kBatch) {
    const size_t some = std::min(core::kBatch, count - first);
    const Word* rows = worker.stepper.probe_plainly(waits_of_->probe, &states[first * words], some);
    const size_t row_words = core::row_words(problem_.probes[waits_of_->probe]);
    for (size_t i = 0; i < some; ++i) admitted[first + i] = !core::row_bit(rows + i * row_words, Question::kAwaited);
  }
  if (!in_time_) return admitted;
  std::vector<NodeId> found;
  in_time_->find_all(worker.stepper.canonical(states.data(), count), count, found);
  for (size_t i = 0; i < count; ++i) admitted[i] = admitted[i] && found[i] != kNoNode;
  return admitted;
}

void StateGraph::expand(Worker& worker, NodeId first, size_t count, Expansion& into) const {
  static_assert(search::RowSet::kAbsent == kNoNode);
  const size_t words = problem_.layout.words;
  into.enablings.look_up(enablings_.rows(), worker.stepper.probe_plainly(enablings_.probe(), states_[first], count),
                         count);

  const search::Successors next = worker.stepper.expand_plainly(states_[first], count);
  worker.renamings.clear();
  if (symmetry != nullptr) {
    worker.names.canonicalize(next.states, next.count, [&](size_t, const search::Permutation& applied) {
      add_as_a_row(applied, worker.renamings);
    });
  }
  Lookups targets;
  targets.look_up(states_, next.states, next.count);
  const std::vector<bool> admitted = admit(worker, targets.absent);
  std::vector<std::uint32_t> kept;
  for (size_t i = 0, asked = 0; i < next.count; ++i) {
    if (targets.numbers[i] != kNoNode || admitted[asked++]) kept.push_back(i);
  }

  // A counting sort by source keeps each one's successors in the order of their actions.
  into.degrees.assign(count, 0);
  for (const size_t i : kept) ++into.degrees[core::source_of(next.causes[i])];
  std::vector<size_t> places(count);
  std::exclusive_scan(into.degrees.begin(), into.degrees.end(), places.begin(), size_t{0});
  std::vector<std::uint32_t> order(kept.size());
  for (const size_t i : kept) order[places[core::source_of(next.causes[i])]++] = i;
  into.actions.clear();
  into.targets.numbers.clear();
  into.targets.absent.clear();
  std::vector<Word> applied;
  for (const size_t i : order) {
    into.actions.push_back(core::action_of(next.causes[i]));
    into.targets.numbers.push_back(targets.numbers[i]);
    if (targets.numbers[i] == kNoNode)
      std::copy_n(next.states + i * words, words, std::back_inserter(into.targets.absent));
    std::copy_n(worker.renamings.data() + i * known_renamings_.words(), known_renamings_.words(),
                std::back_inserter(applied));
  }
  if (symmetry != nullptr) into.renamings.look_up(known_renamings_, applied.data(), order.size());
}

void StateGraph::append(Expansion& expansion) {
  expansion.enablings.add_absent(enablings_.rows());
  expansion.targets.add_absent(states_);
  expansion.renamings.add_absent(known_renamings_);
  enabling.insert(enabling.end(), expansion.enablings.numbers.begin(), expansion.enablings.numbers.end());
  for (const size_t degree : expansion.degrees) first_edge.push_back(first_edge.back() + degree);
  for (size_t i = 0; i < expansion.actions.size(); ++i)
    edges.push_back({expansion.targets.numbers[i], expansion.actions[i]});
  renamings.insert(renamings.end(), expansion.renamings.numbers.begin(), expansion.renamings.numbers.end());
}

void StateGraph::label(const Question& question) {
  std::vector<size_t> step_bits(problem_.model.actions.size());
  for (size_t i = 0; i < question.marked_actions.size(); ++i)
    step_bits[question.marked_actions[i]] = Question::kFirstStep + i;
  const size_t row_words = core::row_words(problem_.probes[question.probe]);
  const bool touches_marks = std::exchange(has_marks_, !question.marked_actions.empty()) || has_marks_;
  std::vector<std::uint8_t> labels(size());
  in_batches(0, size(), [&](Worker& worker, NodeId first, size_t count) {
    const Word* row = worker.stepper.probe_plainly(question.probe, states_[first], count);
    for (size_t node = first; node < first + count; ++node, row += row_words) {
      labels[node] = static_cast<std::uint8_t>(row[0]);
      for (size_t at = first_edge[node]; at < first_edge[node + 1] && touches_marks; ++at) {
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
