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
  static constexpr size_t kWhole = SIZE_MAX;

  // `searched` is a whole search of the problem. States that its clocks ruled out are left out here too.
  //
  // With real names. Nodes are numbered in the order of a breadth-first search that takes actions in order. So a lower
  // number is never further from the start, and nothing depends on the number of threads.
  StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry, size_t most);
  // A quotient in which only the `pinned` members keep their names. Its nodes are in no order, but for the initial
  // ones. With a question, it has just the states in which that `leadsto` is waiting.
  StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry,
             const std::vector<int>& pinned, const Question* waits_of);

  // If not, it stopped at about `most` states, and lacks the steps to the rest. Its loops are real all the same.
  [[nodiscard]] bool is_whole() const { return size() == states_.size(); }

  // Sets the three sets below, and marks the edges.
  void label(const Question& question);
  NodeSet awaited;
  NodeSet premise;
  NodeSet assuming;

  [[nodiscard]] const Word* state(NodeId node) const { return states_[node]; }
  // For each of the first nodes, which of the model's initial states it is.
  [[nodiscard]] const std::vector<int>& initial() const { return initial_; }
  [[nodiscard]] const search::Problem& problem() const { return problem_; }
  [[nodiscard]] const Enablings& enablings() const { return enablings_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

 private:
  // Rows that one thread has looked up, for one that is to add those that were absent.
  struct Lookups {
    std::vector<std::uint32_t> numbers;
    std::vector<Word> absent;

    void look_up(const search::RowSet& set, const Word* rows, size_t count);
    void add_absent(search::RowSet& set);
  };
  // What one thread found for a batch of states. The last three are in the order of the edges.
  struct Expansion {
    Lookups enablings;
    std::vector<size_t> degrees;
    std::vector<std::uint16_t> actions;
    Lookups targets;
    Lookups renamings;
  };
  struct Worker {
    search::Stepper stepper;
    search::Symmetry names;
    std::vector<Word> renamings{};  // For each successor, a permutation as a row.
  };

  StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry,
             const std::vector<int>* pinned);
  void add_initial_states();
  void add_states_of(search::Space& searched, const std::vector<int>& pinned);
  void explore(search::Backends& backends, size_t most);
  void drop_loose_edges();
  void in_batches(NodeId first, NodeId last, const std::function<void(Worker&, NodeId first, size_t count)>& work);
  // Of packed states, those that belong in the graph.
  std::vector<bool> admit(Worker& worker, const std::vector<Word>& states) const;
  void expand(Worker& worker, NodeId first, size_t count, Expansion& into) const;
  void append(Expansion& expansion);

  const search::Problem& problem_;
  Enablings& enablings_;
  Budget& budget_;
  search::Clocks no_clocks_;
  search::Crew& crew_;
  std::deque<Worker> workers_;
  search::RowSet states_;
  search::RowSet known_renamings_{0};
  std::vector<int> initial_;
  bool has_every_state_ = false;  // From the start.
  bool has_marks_ = false;
  const Question* waits_of_ = nullptr;
  std::optional<search::RowSet> in_time_;  // The canonical states of the search, if it had clocks.
};

}  // namespace kr::temporal
