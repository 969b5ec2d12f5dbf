// The way out for a command's results. Two threads may each have a last word ready, and only the first is heard.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace kr::cli {

// Ready to be written.
struct Delivery {
  struct File {
    std::filesystem::path path;
    std::string contents;
    bool is_trace = false;  // It may replace only another trace.
  };

  Exit status = Exit::Inconclusive;
  std::string text{};  // For standard output.
  std::vector<File> files{};
  std::string remark{};  // For standard error.
};

// What cannot be written costs none of the rest. It is named at the end, and makes the status BadInput.
class Outlet {
 public:
  // A part that is ready early. Its status does not count.
  void send(const Delivery& part);
  void note_failure(const InputError& failure);
  // If it is closed already, this writes nothing, and returns the status that it was closed with.
  Exit close(const Delivery& last);

  // These two never wait.
  [[nodiscard]] bool has_been_writing_for(std::chrono::milliseconds time) const;
  // A violation if that was being told, and otherwise inconclusive: a pass that nobody has seen is none.
  [[nodiscard]] Exit status_if_abandoned() const { return abandoned_; }

  // Unset until it is closed.
  std::optional<Exit> status();

 private:
  using Clock = std::chrono::steady_clock;

  void write(const Delivery& delivery);

  std::mutex mutex_;
  std::vector<std::string> failures_;
  std::optional<Exit> status_;
  std::atomic<Clock::time_point> writing_since_ = Clock::time_point::max();
  std::atomic<Exit> abandoned_ = Exit::Inconclusive;
};

}  // namespace kr::cli
