// The person at the terminal: progress for them to watch, and their Ctrl-C.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "base/budget.hpp"

namespace kr::cli {

// From now on, SIGINT and SIGTERM set the flag and do not end the process.
const std::atomic<bool>& catch_interrupts();
void forget_interrupt();

// Whether standard output is a terminal that can show colour, to someone who has not asked for none.
bool shows_colour();

// A text report with its verdicts and stale reads picked out, if `colour`. Each line is judged alone.
std::string coloured(const std::string& text, bool colour);

// One line on standard error, if that is a terminal, which it clears when it is destroyed.
class ProgressLine {
 public:
  ProgressLine() = default;
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(const Progress& progress);

 private:
  std::chrono::steady_clock::time_point last_time_ = std::chrono::steady_clock::now();
  std::uint64_t last_states_ = 0;
  bool shown_ = false;
};

}  // namespace kr::cli
