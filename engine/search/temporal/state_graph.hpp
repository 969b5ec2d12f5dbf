// States and steps of a model, with time left out.
#pragma once

#include <deque>
#include <functional>

#include "search/space.hpp"
#include "search/temporal/enablings.hpp"
#include "search/temporal/graph.hpp"
#include "search/temporal/question.hpp"

namespace kr::temporal {

// Whatever does any work may throw Stopped.
class StateGraph : public Graph {
 public:
  // Says which of some successors of a batch of states to take in. If it is unset, all are.
  using Filter =
      std::function<std::vector<bool>(search::Stepper&, const Word* sources, size_t count, search::Successors next)>;

  static constexpr size_t kWhole = SIZE_MAX;

  enum class Names : std::uint8_t {
    Real,
    Canonical,  // One state for each class. There, a loop that starves a member looks like one that serves all in turn.
  };

  // `searched` is a whole search of the problem. States that its clocks ruled out are left out here too.
  StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry, Names names,
             size_t most = kWhole);
  // With real names, from these states instead of the initial ones.
  StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, search::RowSet seeds,
             const Filter& filter, size_t most);

  // If not, it stopped at about `most` states, and lacks the steps to the rest. Its loops are real all the same.
  [[nodiscard]] bool is_whole() const { return size() == states_.size(); }

  // Sets the three sets below, and marks the edges.
  void label(const Question& question);
  NodeSet awaited;
  NodeSet premise;
  NodeSet assuming;

  [[nodiscard]] const Word* state(NodeId node) const { return states_[node]; }
  [[nodiscard]] const search::RowSet& states() const { return states_; }
  [[nodiscard]] size_t depth(NodeId node) const {
    return std::ranges::upper_bound(level_ends_, node) - level_ends_.begin();
  }
  // For each of the first nodes, which of the model's initial states it is.
  [[nodiscard]] const std::vector<int>& initial() const { return initial_; }
  [[nodiscard]] const search::Problem& problem() const { return problem_; }
  [[nodiscard]] const Enablings& enablings() const { return enablings_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

 private:
  // What one thread found for a batch of states. A target that is new so far is kNoNode, and its state is in `fresh`.
  struct Expansion {
    std::vector<Word> enablings;
    std::vector<size_t> degrees;
    std::vector<Edge> edges;
    std::vector<Word> fresh;
  };

  StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry);
  void explore(search::Backends& backends, const Filter& filter, size_t most);
  void drop_loose_edges();
  void in_batches(NodeId first, NodeId last,
                  const std::function<void(search::Stepper&, NodeId first, size_t count)>& work);
  void expand(search::Stepper& stepper, NodeId first, size_t count, const Filter& filter, Expansion& into) const;
  void append(const Expansion& expansion);

  const search::Problem& problem_;
  Enablings& enablings_;
  Budget& budget_;
  search::Clocks no_clocks_;
  search::Crew& crew_;
  std::deque<search::Stepper> steppers_;
  Names names_ = Names::Real;
  search::RowSet states_;
  std::vector<int> initial_;
  std::vector<size_t> level_ends_;
};

}  // namespace kr::temporal
