#include "cli/backstop.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "base/memory.hpp"
#include "search/native/compiler.hpp"

namespace kr::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto kBetweenLooks = 5ms;
// The first two come to less than the second within which a limit is promised to hold.
constexpr std::chrono::milliseconds kGraceToStop = 500ms;
constexpr auto kGraceToWrite = 400ms;
constexpr std::chrono::milliseconds kPatientGrace = 10s;
constexpr auto kLongestLastWords = 5s;

// Work that polls its budget gets a little past the limit before it hears of it.
std::uint64_t with_slack(std::uint64_t memory) { return memory + std::max<std::uint64_t>(memory / 64, 6 << 20); }

[[noreturn]] void end_process(Exit status) { _exit(static_cast<int>(status)); }

// Standard error may be the very stream that is stuck.
void say_if_heard(const std::string& text) {
  pollfd errors{STDERR_FILENO, POLLOUT, 0};
  if (poll(&errors, 1, 0) == 1) std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace

Backstop::Backstop(Budget::Limits limits, Outlet& outlet, std::function<Delivery(const std::string&)> last_words)
    : limits_(std::move(limits)), outlet_(outlet), last_words_(std::move(last_words)) {}

void Backstop::arm() {
  if (!patrol_.joinable()) patrol_ = std::jthread([this](const std::stop_token& dismissed) { patrol(dismissed); });
}

std::string Backstop::limit_reached(std::uint64_t memory) const {
  if (*limits_.interrupted) return "it was interrupted";
  if (is_resting()) return {};
  if (limits_.time && std::chrono::duration_cast<std::chrono::milliseconds>(elapsed()).count() >= *limits_.time)
    return fmt::format("it reached --timeout {}", format_duration(*limits_.time));
  if (memory <= limits_.memory.value()) return {};
  return fmt::format("it needs more than {} of memory (--max-memory)", format_size(limits_.memory.value()));
}

void Backstop::patrol(const std::stop_token& dismissed) {
  const std::uint64_t ceiling = limits_.memory.value();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  Clock::time_point last_within = Clock::now();
  while (!sleeper.wait_for(lock, dismissed, kBetweenLooks, [&] { return dismissed.stop_requested(); })) {
    const std::uint64_t memory = resident_memory();
    native::Compiler::fit_all_into(ceiling - std::min(memory, ceiling));
    const std::string why = limit_reached(memory);
    if (why.empty()) {
      last_within = Clock::now();
    } else if (Clock::now() - last_within > (is_patient_ ? kPatientGrace : kGraceToStop) ||
               (memory > with_slack(ceiling) && !is_resting())) {
      take_over(why);
    }
  }
}

// Writing can block too, so this thread only keeps the time.
void Backstop::take_over(const std::string& why) {
  std::thread([&] {
    try {
      const std::optional<Exit> status = outlet_.status();
      end_process(status ? *status : outlet_.close(last_words_(why)));
    } catch (const std::exception& failure) {
      say_if_heard(fmt::format("inconclusive: {}, and no report could be made: {}\n", why, failure.what()));
      end_process(Exit::Inconclusive);
    }
  }).detach();
  const Clock::time_point start = Clock::now();
  while (Clock::now() - start < kLongestLastWords && !outlet_.has_been_writing_for(kGraceToWrite))
    std::this_thread::sleep_for(kBetweenLooks);
  say_if_heard(fmt::format("the report could not all be written, as {}\n", why));
  end_process(outlet_.status_if_abandoned());
}

}  // namespace kr::cli
