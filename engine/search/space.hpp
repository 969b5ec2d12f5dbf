// One breadth-first search, level by level. Every level is kept: that is enough to grow the table without holding two,
// and to rebuild a trace without parent pointers. What a level holds does not depend on the number of threads.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "search/arena.hpp"
#include "search/state_table.hpp"
#include "search/stepper.hpp"

namespace kr::search {

int thread_count(const Options& options);

// Whatever does any work may throw Stopped.
class Space {  // NOLINT(clang-analyzer-optin.performance.Padding): the shared counters get a cache line to themselves.
 public:
  // Holds the initial states to begin with.
  Space(const Problem& problem, Backends& backends, const Tracking& tracking, const Options& options, Budget& budget);

  // Adds the next level, or returns false if it is empty.
  bool advance();
  // Those of `goals` that are met in the last level.
  std::vector<size_t> goals_met(const std::vector<size_t>& goals);

  [[nodiscard]] int depth() const { return static_cast<int>(level_starts_.size()) - 2; }
  [[nodiscard]] std::uint64_t states() const { return states_; }
  [[nodiscard]] std::uint64_t transitions() const;
  [[nodiscard]] bool has_fired(int action) const;

  [[nodiscard]] std::span<const Block> level(int depth) const;
  [[nodiscard]] std::span<const Block> all_levels() const { return {blocks_.data(), level_starts_.back()}; }
  // In parallel, a batch at a time. No two calls at once have the same worker, which counts up from 0.
  using Visitor = std::function<void(size_t worker, const Word* states, size_t count)>;
  void visit(std::span<const Block> blocks, const Visitor& visitor);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Clocks& clocks() const { return clocks_; }
  [[nodiscard]] Budget& budget() const { return budget_; }
  [[nodiscard]] size_t workers() const { return workers_.size(); }
  [[nodiscard]] size_t words() const { return workers_[0].stepper.words(); }
  Stepper& stepper(size_t worker = 0) { return workers_[worker].stepper; }
  // Once the search is over, its memory is better spent on other things.
  void release_table() { table_.reset(); }

 private:
  struct alignas(128) Worker {
    Stepper stepper;
    Arena arena;
    std::vector<std::uint8_t> fired;  // For each action.
    Block unexpanded{};               // What is left of its block when the table has to grow.
    std::uint64_t transitions = 0;
  };

  void on_workers(size_t blocks, const std::function<void(size_t worker)>& work);
  bool expand(Worker& worker);
  bool store(Worker& worker, const Word* states, size_t count);
  void grow();
  bool close_level();
  void drop_subsumed(Block& block) const;

  const Problem& problem_;
  Backends& backends_;
  Budget& budget_;
  Clocks clocks_;
  tbb::global_control parallelism_;
  tbb::task_arena threads_;
  std::deque<Worker> workers_;
  std::optional<StateTable> table_;
  std::vector<Block> blocks_;
  std::vector<size_t> level_starts_{0};
  alignas(128) std::atomic<std::uint64_t> states_ = 0;
  std::atomic<std::uint64_t> claimed_ = 0;  // Slots in use, and those that batches in hand could still take.
};

}  // namespace kr::search
