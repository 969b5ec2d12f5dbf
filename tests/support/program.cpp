#include "support/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iterator>
#include <sstream>
#include <thread>
#include <utility>

namespace support {
namespace {

// The end to read, then the end to write.
std::array<int, 2> open_channel(bool terminal) {
  std::array<int, 2> ends{};
  REQUIRE((terminal ? openpty(ends.data(), &ends[1], nullptr, nullptr, nullptr) : pipe(ends.data())) == 0);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

}  // namespace

Process::Process(const Words& arguments, const Setup& setup) {
  Words words{"env", "--default-signal=HUP", "--chdir", folder_.path()};  // The tests may run under nohup.
  for (const auto& [name, value] : setup.environment) words.push_back(fmt::format("{}={}", name, value));
  // The terminal must be the controlling one, for Ctrl-C to be a signal.
  if (setup.interactive) words = words + Words{"setsid", "--ctty"};
  words = words + Words{setup.program} + arguments;
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  const std::string in = folder_.write(".in", setup.input);
  const std::string out = folder_.write(".out", "");
  const auto [reading, writing] = open_channel(setup.terminal || setup.interactive);
  errors_ = reading;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (setup.interactive || stream == STDERR_FILENO) posix_spawn_file_actions_adddup2(&actions, writing, stream);
  }
  const int failure = posix_spawnp(&pid_, "env", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(writing);
  REQUIRE(failure == 0);
}

Process::~Process() {
  close(errors_);
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::read_more() {
  std::array<char, 4096> block{};
  const ssize_t count = read(errors_, block.data(), block.size());
  if (count > 0) err_.append(block.data(), count);
  return count > 0;
}

bool Process::await(const std::string& text) {
  constexpr int kPatienceMs = 60'000;
  while (err_.find(text, awaited_) == std::string::npos) {
    pollfd waiting{errors_, POLLIN, 0};
    if (poll(&waiting, 1, kPatienceMs) == 0) FAIL("still no '" << text << "' after:\n" << err_.substr(awaited_));
    if (!read_more()) return false;
  }
  awaited_ = err_.find(text, awaited_) + text.size();
  return true;
}

void Process::await_reading() const {
  for (termios modes{};; std::this_thread::yield()) {
    const std::string status = read_file(fmt::format("/proc/{}/stat", pid_));
    if (tcgetattr(errors_, &modes) != 0 || status.find(") Z ") != std::string::npos) FAIL("the program has ended");
    if ((modes.c_lflag & ICANON) == 0 && status.find(") S ") != std::string::npos) return;
  }
}

void Process::type(const std::string& keys) const {
  REQUIRE(write(errors_, keys.data(), keys.size()) == std::ssize(keys));
}

void Process::interrupt() const { signal(SIGINT); }

void Process::signal(int number) const {
  REQUIRE(pid_ != 0);
  REQUIRE(kill(pid_, number) == 0);
}

Outcome Process::finish() {
  while (read_more()) {
  }
  int status = 0;
  const pid_t pid = std::exchange(pid_, 0);
  REQUIRE(waitpid(pid, &status, 0) == pid);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(folder_.path(".out")), err_};
}

Outcome run(const Words& arguments, const Setup& setup) { return Process(arguments, setup).finish(); }

Json report_of(Words arguments, int status, const Setup& setup) {
  arguments.insert(arguments.end(), {"--format", "json"});
  if (arguments.at(0) == "check" && std::ranges::count(arguments, "--remedies") == 0) {
    arguments.insert(arguments.end(), {"--remedies", "off"});
  }
  const Outcome outcome = run(arguments, setup);
  INFO(fmt::format("kuberace {}\n{}{}", fmt::join(arguments, " "), outcome.err, outcome.out));
  REQUIRE(outcome.status == status);
  return Json::parse(outcome.out);
}

std::string refusal_of(const Words& arguments, const Setup& setup) {
  const Outcome outcome = run(arguments, setup);
  INFO(fmt::format("kuberace {}\n{}{}", fmt::join(arguments, " "), outcome.err, outcome.out));
  REQUIRE(outcome.status == 2);
  REQUIRE(outcome.out.empty());
  return outcome.err;
}

Json property_in(const Json& report, const std::string& name) {
  Json found;
  for (const Json& property : report.at("properties")) {
    if (property.at("name") == name && (found.is_null() || property.at("verdict") == "violated")) found = property;
  }
  if (found.is_null()) FAIL("the report has no property " << name);
  return found;
}

Json steps_of(const Json& property) {
  return property.at(property.at("counterexample").is_null() ? "witness" : "counterexample").at("steps");
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Words split(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace support
