// Every state and step of a model, with time left out and without symmetry: in a quotient, a loop that starves one
// member looks like one that serves them all in turn.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <deque>
#include <functional>

#include "search/space.hpp"
#include "temporal/enablings.hpp"
#include "temporal/graph.hpp"
#include "temporal/question.hpp"

namespace kr::temporal {

// Whatever does any work may throw Stopped.
class StateGraph : public Graph {
 public:
  // `searched` is a whole search of the problem. States that its clocks ruled out are left out here too.
  StateGraph(search::Space& searched, Enablings& enablings, search::Backends& backends, bool symmetry);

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
  // What one thread found for a batch of states. A target that is new so far is kNoNode, and its state is in `fresh`.
  struct Expansion {
    std::vector<Word> enablings;
    std::vector<size_t> degrees;
    std::vector<Edge> edges;
    std::vector<Word> fresh;
  };

  void in_batches(NodeId first, NodeId last,
                  const std::function<void(search::Stepper&, NodeId first, size_t count)>& work);
  bool in_time(search::Stepper& stepper, const Word* state, std::vector<Word>& scratch) const;
  void expand(search::Stepper& stepper, NodeId first, size_t count, Expansion& into) const;
  void append(const Expansion& expansion);

  const search::Problem& problem_;
  Enablings& enablings_;
  Budget& budget_;
  search::Clocks no_clocks_;
  tbb::global_control parallelism_;
  tbb::task_arena threads_;
  std::deque<search::Stepper> steppers_;
  std::optional<search::RowSet> reached_in_time_;  // In canonical form.
  search::RowSet states_;
  std::vector<int> initial_;
};

}  // namespace kr::temporal
