// Holds the whole process to --timeout, --max-memory and Ctrl-C.
//
// Work that polls its Budget stops by itself, and keeps all that it has learned. Other work cannot: a read from a pipe,
// the unrolling of a model, a corner of Z3. If a limit stays reached for too long, or memory goes on growing, this has
// the last words said from another thread, and ends the process with the work still running.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "base/budget.hpp"
#include "cli/outlet.hpp"

namespace kr::cli {

class Backstop {
 public:
  using Clock = std::chrono::steady_clock;

  // The limits must have a memory and a flag. `last_words` is given the reason, and runs beside the work.
  Backstop(Budget::Limits limits, Outlet& outlet, std::function<Delivery(const std::string&)> last_words);

  // Until this is first called, it does nothing.
  void arm();
  // The time counts from now.
  void start_lap() { lap_start_ = Clock::now(); }
  // Until the next lap, only the flag counts.
  void rest() { lap_start_ = Clock::time_point::max(); }
  [[nodiscard]] Clock::duration elapsed() const { return Clock::now() - lap_start_.load(); }
  // For work that it would cost more than a report to end: a session at a terminal, or a peer of the one that reports.
  void be_patient() { is_patient_ = true; }

 private:
  void patrol(const std::stop_token& dismissed);
  [[nodiscard]] bool is_resting() const { return lap_start_.load() == Clock::time_point::max(); }
  [[nodiscard]] std::string limit_reached(std::uint64_t memory) const;
  [[noreturn]] void take_over(const std::string& why);

  Budget::Limits limits_;
  Outlet& outlet_;
  std::function<Delivery(const std::string&)> last_words_;
  std::atomic<Clock::time_point> lap_start_ = Clock::now();
  std::atomic<bool> is_patient_ = false;
  std::jthread patrol_;
};

}  // namespace kr::cli
