// One breadth-first search, level by level. Every level is kept: that is enough to rebuild a trace without parent
// pointers. What a level holds does not depend on the number of threads.
//
// With peers, it holds only the states that this process owns, and every call that does any work must be made by all.
// The counts, and all that the calls return, are those of the whole search.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "search/arena.hpp"
#include "search/detours.hpp"
#include "search/peers.hpp"
#include "search/recent.hpp"
#include "search/row_set.hpp"
#include "search/seen.hpp"
#include "search/stepper.hpp"

namespace kr::search {

int thread_count(const Options& options);

// Whatever does any work may throw Stopped.
class Space {
 public:
  // Holds the initial states to begin with.
  Space(const Problem& problem, Backends& backends, const Tracking& tracking, const Options& options, Budget& budget);

  // Adds the next level, or returns false if it is empty.
  bool advance();
  // Those of `goals` that are met in the last level.
  std::vector<size_t> goals_met(const std::vector<size_t>& goals);

  [[nodiscard]] int depth() const { return static_cast<int>(level_starts_.size()) - 2; }
  [[nodiscard]] std::uint64_t states() const { return states_ + elsewhere_.states; }
  [[nodiscard]] std::uint64_t transitions() const;  // Detours that were skipped are among them.
  [[nodiscard]] bool has_fired(int action) const;
  [[nodiscard]] std::uint64_t states_resumed() const { return resumed_; }
  // With peers, as of the last whole level.
  [[nodiscard]] const std::vector<std::uint64_t>& states_by_rank() const { return states_by_rank_; }
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_ + elsewhere_.bytes_sent; }

  [[nodiscard]] std::span<const Block> level(int depth) const;
  [[nodiscard]] std::span<const Block> all_levels() const { return {blocks_.data(), level_starts_.back()}; }
  // In parallel, a batch at a time. No two calls at once have the same worker, which counts up from 0.
  using Visitor = std::function<void(size_t worker, const Word* states, size_t count)>;
  void visit(std::span<const Block> blocks, const Visitor& visitor);
  // The union of what each worker, of every process, found in a visit. Whole states of the search are `with_zones`.
  RowSet pool(std::vector<RowSet> found, bool with_zones);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Clocks& clocks() const { return clocks_; }
  [[nodiscard]] Budget& budget() const { return budget_; }
  [[nodiscard]] Crew& crew() { return crew_; }
  [[nodiscard]] size_t workers() const { return workers_.size(); }
  [[nodiscard]] size_t words() const { return workers_[0].stepper.words(); }
  Stepper& stepper(size_t worker = 0) { return workers_[worker].stepper; }
  // Once the search is over, its memory is better spent on other things.
  void release_table() { seen_.reset(); }

 private:
  struct alignas(128) Worker {
    Stepper stepper;
    Recent recent;
    Arena arena;
    std::vector<std::uint8_t> fired;     // For each action.
    std::vector<Parcel> outbox;          // For each rank.
    Block unexpanded{};                  // What is left of its block when all have to pause.
    size_t next_arrival = 0;             // Of the first of those.
    std::vector<Arrival> arrivals{};     // Of the states that it has added to the next level, if detours are known.
    std::vector<std::uint32_t> fresh{};  // Which of a batch of successors were new.
    size_t room = 0;                     // In the table.
    std::uint64_t transitions = 0;
  };
  struct Counts {
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;
    std::uint64_t bytes_sent = 0;
  };

  bool expand_level(std::atomic<size_t>& cursor);
  bool expand(Worker& worker);
  Successors successors(Worker& worker, size_t count, std::uint64_t& skipped);
  size_t store(Worker& worker, Successors next);
  void gather_arrivals();
  void store_all(const std::vector<Block>& blocks, bool into_level);
  void drop_subsumed();
  bool close_level();
  [[nodiscard]] std::vector<Word> steps_taken() const;
  void note_fired(std::span<const Word> steps_taken);

  // In space_shared.cpp.
  void require_same_search(const Tracking& tracking, bool symmetry);
  [[nodiscard]] size_t owner(const Word* state) const;
  bool post(Worker& worker, Block states);
  bool deliver(bool has_more);
  bool count_all(bool has_level);

  // In space_saved.cpp.
  bool restore_level();
  void save_level();

  const Problem& problem_;
  Backends& backends_;
  Budget& budget_;
  Checkpoint* checkpoint_;
  Word number_in_checkpoint_ = 0;
  Peers* peers_;
  Clocks clocks_;
  Crew crew_;
  std::deque<Worker> workers_;
  std::unique_ptr<Seen> seen_;  // None while levels come from a checkpoint.
  std::optional<Detours> detours_;
  std::vector<Arrival> arrivals_;       // Of the last level's states, in order, or none.
  std::vector<size_t> first_arrivals_;  // For each block of that level.
  std::vector<Block> blocks_;
  std::vector<size_t> level_starts_{0};
  std::atomic<std::uint64_t> states_ = 0;
  std::uint64_t resumed_ = 0;
  std::uint64_t bytes_sent_ = 0;
  Counts elsewhere_;
  std::vector<std::uint64_t> states_by_rank_;
};

}  // namespace kr::search
