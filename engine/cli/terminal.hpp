// The person at the terminal: progress for them to watch, and their Ctrl-C.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>

#include "base/budget.hpp"

namespace kr::cli {

// From now on, SIGINT, SIGTERM and SIGHUP set the flag and do not end the process. Under nohup, SIGHUP stays ignored.
void catch_interrupts();
const std::atomic<bool>& interrupted();
void forget_interrupt();

// Whether standard output is a terminal that can show colour, to someone who has not asked for none.
bool shows_colour();

// A text report with its verdicts and stale reads picked out, if `colour`. Each line is judged alone.
std::string coloured(const std::string& text, bool colour);

// One line on standard error, if that is a terminal. Any thread may use it.
class ProgressLine {
 public:
  void show(const Progress& progress);
  void clear();
  // Clears it, and shows no more.
  void end();

 private:
  std::mutex mutex_;
  std::chrono::steady_clock::time_point last_time_ = std::chrono::steady_clock::now();
  std::uint64_t last_states_ = 0;
  bool shown_ = false;
  bool ended_ = false;
};

}  // namespace kr::cli
