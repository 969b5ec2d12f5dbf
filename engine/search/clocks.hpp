// Time for the clocks that a search tracks. A timed state is a packed state followed by the number of its zone.
#pragma once

#include <oneapi/tbb/concurrent_vector.h>

#include <boost/container_hash/hash.hpp>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "search/durations.hpp"
#include "search/symmetry.hpp"

namespace kr::search {

// Which clocks a search tracks. Leaving one out only adds behaviours.
struct Tracking {
  std::vector<bool> families;  // By Action::family.
  bool exact_zones = false;    // Keep enough to tell whether time can stop, and not just what can be reached.
  // A clock of no action's, for measuring. It never passes its `within`, if it has one.
  Ceilings stopwatch{};
};

// Shared by all threads.
class Clocks {
 public:
  struct Clock {
    int action;
    size_t bit;  // In the clock probe.
    bool fixed_deadline;
  };

  Clocks(const Problem& problem, const Tracking& tracking);

  [[nodiscard]] const std::vector<Clock>& tracked() const { return tracked_; }
  [[nodiscard]] const Clock& stopwatch() const { return stopwatch_; }
  [[nodiscard]] const std::vector<Ceilings>& ceilings() const { return ceilings_; }
  // Zone 0 has no clocks.
  [[nodiscard]] const Zone& zone(Word number) const { return zones_[number]; }
  Word number(const Zone& zone);

 private:
  std::vector<Clock> tracked_;
  Clock stopwatch_;
  std::vector<Ceilings> ceilings_;
  tbb::concurrent_vector<Zone> zones_;
  // NOLINTNEXTLINE(modernize-use-transparent-functors): the keys have to be converted to be compared.
  std::unordered_map<std::reference_wrapper<const Zone>, Word, boost::hash<Zone>, std::equal_to<Zone>> numbers_;
  std::mutex mutex_;
};

// One for each thread. Few zones recur with very many states, so it remembers its answers.
class Timer {
 public:
  static constexpr int kNoAction = -1;

  Timer(const Problem& problem, Clocks& clocks) : problem_(problem), clocks_(clocks), durations_(problem) {}

  bool allows(Word zone, int action, const Word* state);
  // The zones after `action` has led from `source` to `target`, and then any time has passed that the deadlines allow.
  // There are none if the action comes too early, and two if a deadline has shrunk to less than some readings.
  // The stopwatch starts when it is first asked for, and is dropped when it is not.
  const std::vector<Word>& step(Word zone, int action, const Word* source, const Word* target, const Word* enabled,
                                bool stopwatch = false);
  Word permute(Word zone, const Permutation& permutation, const Symmetry& symmetry);

 private:
  struct Running {
    const Clocks::Clock* clock;
    Millis deadline;
  };
  template <class Answer>
  using Memo = std::unordered_map<std::vector<Millis>, Answer, boost::hash<std::vector<Millis>>>;

  std::vector<Word> work_out(Zone zone, int fired, Millis after);

  const Problem& problem_;
  Clocks& clocks_;
  Durations durations_;
  std::vector<Running> running_;
  std::vector<Millis> question_;
  Memo<std::vector<Word>> steps_;
  Memo<Word> permuted_;
};

}  // namespace kr::search
