// What a run may spend, and whether it has to stop.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#include "base/units.hpp"

namespace kr {

// Thrown to unwind a run that has to stop; it says why.
class Stopped : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Progress {
  std::uint64_t states = 0;
  int depth = 0;
  std::uint64_t memory = 0;
  std::string activity{};  // If set, it says more than the counts do.
};

class Budget {
 public:
  struct Limits {
    std::optional<std::uint64_t> states;
    std::optional<std::uint64_t> memory;  // By default, most of what the machine and the cgroup have left.
    std::optional<Millis> time;
    const std::atomic<bool>* interrupted = nullptr;
    std::function<void(const Progress&)> on_progress;  // Called now and then, from another thread.
  };

  Budget() : Budget(Limits{}) {}
  explicit Budget(Limits limits);
  // A share of `whole`, which is exhausted when that is. After a Stopped, `whole.check()` tells which of them it was.
  Budget(Budget& whole, std::optional<Millis> time, std::optional<std::uint64_t> states = {});
  ~Budget();
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  [[nodiscard]] bool exhausted() const { return exhausted_.load(std::memory_order_relaxed); }
  // These three throw Stopped.
  void check();
  void reserve(std::uint64_t bytes);
  void count(std::uint64_t states, int depth);

  // The states of a search that has ended, which count against the limit along with those of the next.
  void carry(std::uint64_t states) { carried_ += states; }

  // Whether the user has set a time limit, and so is willing to wait for it.
  [[nodiscard]] bool has_deadline() const { return limits_.time.has_value(); }
  [[nodiscard]] bool limits_states() const { return limits_.states.has_value(); }
  void announce(std::string activity);

  // For work that cannot poll: while this lives and the budget is exhausted, `interrupt` is called again and again.
  class Alarm {
   public:
    Alarm(Budget& budget, std::function<void()> interrupt);
    ~Alarm();
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;

   private:
    Budget& budget_;
    std::list<std::function<void()>>::iterator entry_;
  };

 private:
  void monitor();
  void stop(std::string reason);
  void stop_for_memory();

  Limits limits_;
  std::uint64_t memory_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<std::uint64_t> carried_ = 0;
  std::atomic<std::uint64_t> states_ = 0;
  std::atomic<int> depth_ = 0;
  std::atomic<bool> exhausted_ = false;
  std::recursive_mutex mutex_;
  std::condition_variable_any wake_;
  std::string reason_;
  std::string activity_;
  std::list<std::function<void()>> alarms_;
  bool finished_ = false;
  std::thread monitor_;
};

}  // namespace kr
