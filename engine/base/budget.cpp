#include "base/budget.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/memory.hpp"
#include "base/text.hpp"

namespace kr {

Budget::Budget(Limits limits)
    : limits_(std::move(limits)), memory_(memory_ceiling(limits_.memory)), monitor_([this] { monitor(); }) {}

Budget::Budget(Budget& whole, std::optional<Millis> time, std::optional<std::uint64_t> states)
    : Budget({.states = states && whole.limits_.states ? std::min(states, whole.limits_.states)
                                                       : std::max(states, whole.limits_.states),
              .memory = whole.memory_,
              .time = time,
              .interrupted = &whole.exhausted_}) {}

Budget::~Budget() {
  {
    const std::scoped_lock lock(mutex_);
    finished_ = true;
  }
  wake_.notify_one();
  monitor_.join();
}

void Budget::monitor() {
  constexpr std::chrono::milliseconds kPeriod{10};
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, kPeriod, [&] { return finished_; })) {
    const std::uint64_t memory = resident_memory();
    const auto elapsed =
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start_);
    if (limits_.interrupted != nullptr && *limits_.interrupted) stop("it was interrupted");
    if (limits_.time && elapsed.count() >= *limits_.time) {
      stop(fmt::format("it reached --timeout {}", format_duration(*limits_.time)));
    }
    if (memory > memory_) stop_for_memory();
    if (exhausted()) std::ranges::for_each(alarms_, [](const auto& interrupt) { interrupt(); });
    if (limits_.on_progress) limits_.on_progress({states_, depth_, memory, activity_});
  }
}

void Budget::stop(std::string reason) {
  const std::scoped_lock lock(mutex_);
  if (!exhausted_.exchange(true)) reason_ = std::move(reason);
}

void Budget::stop_for_memory() {
  stop(fmt::format("it needs more than {} of memory (--max-memory)", format_size(memory_)));
}

void Budget::check() {
  if (!exhausted()) return;
  const std::scoped_lock lock(mutex_);
  throw Stopped(reason_);
}

void Budget::reserve(std::uint64_t bytes) {
  if (resident_memory() + bytes > memory_) stop_for_memory();
  check();
}

void Budget::count(std::uint64_t states, int depth) {
  states += carried_;
  states_.store(states, std::memory_order_relaxed);
  depth_.store(depth, std::memory_order_relaxed);
  if (limits_.states && states > *limits_.states) {
    stop(fmt::format("it passed {} (--max-states)", counted(*limits_.states, "state")));
  }
  check();
}

void Budget::announce(std::string activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = std::move(activity);
}

Budget::Alarm::Alarm(Budget& budget, std::function<void()> interrupt) : budget_(budget) {
  const std::scoped_lock lock(budget.mutex_);
  entry_ = budget.alarms_.insert(budget.alarms_.end(), std::move(interrupt));
}

Budget::Alarm::~Alarm() {
  const std::scoped_lock lock(budget_.mutex_);
  budget_.alarms_.erase(entry_);
}

}  // namespace kr
