#include "cli/terminal.hpp"

#include <fmt/color.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <sstream>
#include <utility>

#include "base/memory.hpp"
#include "base/text.hpp"

namespace kr::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

std::atomic<bool> interrupt_flag = false;

}  // namespace

void catch_interrupts() {
  const auto raise_flag = [](int) { interrupt_flag = true; };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, raise_flag);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, raise_flag);
}

const std::atomic<bool>& interrupted() { return interrupt_flag; }

void forget_interrupt() { interrupt_flag = false; }

bool shows_colour() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

std::string coloured(const std::string& text, bool colour) {
  using enum fmt::terminal_color;
  static const std::vector<std::pair<std::string_view, fmt::terminal_color>> headings{
      {"VIOLATED", red},        {"FAIL", red},           {"NO SAFE VALUE", red},
      {"BROKEN", red},          {"HOLDS", green},        {"PROVED", green},
      {"SAFE", green},          {"FIXED", green},        {"ok", green},
      {"INCONCLUSIVE", yellow}, {"OPEN", yellow},        {"UNDECIDED", yellow},
      {"WAIVED", yellow},       {"STILL FAILS", yellow}, {"ADDED", green},
      {"ADVICE", yellow}};
  if (!colour) return text;
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    if (const size_t stale = line.find("     stale: "); stale != std::string::npos)
      line = line.substr(0, stale) + fmt::format(fmt::fg(yellow), "{}", line.substr(stale));
    for (const auto& [word, shade] : headings) {
      if (line.starts_with(std::string(word) + ' '))
        line.replace(0, word.size(), fmt::format(fmt::fg(shade) | fmt::emphasis::bold, "{}", word));
    }
  }
  return result;
}

void ProgressLine::clear() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(shown_, false)) std::cerr << kClearLine;
  last_time_ = std::chrono::steady_clock::now();
  last_states_ = 0;
}

void ProgressLine::end() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(shown_, false)) std::cerr << kClearLine;
  ended_ = true;
}

void ProgressLine::show(const Progress& progress) {
  constexpr std::chrono::milliseconds kPeriod{250};
  const std::scoped_lock lock(mutex_);
  if (ended_) return;
  const auto now = std::chrono::steady_clock::now();
  const auto elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(now - last_time_);
  if (elapsed < kPeriod || (progress.states == 0 && progress.activity.empty()) || isatty(STDERR_FILENO) == 0) return;
  // The count starts again when the search does, with more clocks.
  const std::uint64_t added = progress.states - (progress.states < last_states_ ? 0 : last_states_);
  const std::string work = progress.activity.empty()
                               ? fmt::format("{}, {} a second, depth {}", counted(progress.states, "state"),
                                             fmt::group_digits(added * 1000 / elapsed.count()), progress.depth)
                               : printable(progress.activity);
  std::cerr << fmt::format("{}{}, {}", kClearLine, work, format_size(progress.memory));
  last_time_ = now;
  last_states_ = progress.states;
  shown_ = true;
}

}  // namespace kr::cli
