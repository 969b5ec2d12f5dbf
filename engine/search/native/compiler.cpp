#include "search/native/compiler.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <mutex>
#include <set>
#include <utility>

#include "base/memory.hpp"
#include "search/native/privacy.hpp"

namespace kr::native {
namespace {

namespace fs = std::filesystem;

std::mutex running_mutex;
std::set<Compiler*> running;

fs::path make_workshop(const fs::path& near) {
  std::error_code ignored;
  for (const fs::path& parent : {near, fs::temp_directory_path(ignored), fs::path("/tmp")}) {
    std::string pattern = parent / "kuberace-build-XXXXXX";
    if (!parent.is_absolute() || mkdtemp(pattern.data()) == nullptr) continue;
    if (is_private(pattern)) return pattern;
    rmdir(pattern.c_str());
  }
  throw Unavailable("there is no cache or temporary directory that only this user can write to");
}

[[noreturn]] void cannot_start(int cause) {
  throw Unavailable("cannot start the C compiler: " + std::generic_category().message(cause));
}

// The script has the workshop as $1. It joins the process group, or leads a new one if that is 0.
pid_t spawn_shell(std::string script, const fs::path& workshop, pid_t group, int input) {
  std::array<std::string, 5> words{"sh", "-c", std::move(script), "sh", workshop};
  std::array<char*, words.size() + 1> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  if (input >= 0) posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_WRONLY, 0);
  pid_t shell = 0;
  const int failure = posix_spawn(&shell, "/bin/sh", &streams, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) cannot_start(failure);
  return shell;
}

}  // namespace

Compiler::Compiler(const std::string& command, const std::string& code, const fs::path& near)
    : workshop_(make_workshop(near)) {
  try {
    start(command, code);
  } catch (...) {
    end();
    throw;
  }
  const std::scoped_lock lock(running_mutex);
  running.insert(this);
}

Compiler::~Compiler() {
  const std::scoped_lock lock(running_mutex);
  running.erase(this);
  end();
}

// No handler runs after SIGKILL, but the kernel still closes the pipe on which the keeper waits.
void Compiler::start(const std::string& command, const std::string& code) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) cannot_start(errno);
  lifeline_ = ends[1];
  try {
    keeper_ = spawn_shell(R"(read -r _; command -p rm -rf "$1"; kill -s KILL 0)", workshop_, 0, ends[0]);
  } catch (...) {
    close(ends[0]);
    throw;
  }
  close(ends[0]);
  if (!(std::ofstream(workshop_ / "model.c") << code).flush()) cannot_start(errno);
  // $CC is a command and not a path, as it is for make.
  worker_ =
      spawn_shell(fmt::format(R"(TMPDIR="$1" {} "$1/model.c" -o "$1/model.so" >"$1/log" 2>&1 </dev/null)", command),
                  workshop_, keeper_, -1);
}

void Compiler::demolish() const {
  if (keeper_ != 0) kill(-keeper_, SIGKILL);
  std::error_code ignored;
  fs::remove_all(workshop_, ignored);
}

void Compiler::end() {
  demolish();
  for (const pid_t child : {worker_, keeper_}) {
    if (child != 0) waitpid(child, nullptr, 0);
  }
  if (lifeline_ >= 0) close(std::exchange(lifeline_, -1));
}

bool Compiler::is_done() {
  int status = 0;
  if (waitpid(worker_, &status, WNOHANG) == 0) return false;
  worker_ = 0;
  const std::scoped_lock lock(running_mutex);
  running.erase(this);
  if (starved_) throw Starved();
  if (status == 0) return true;
  std::string complaint;
  std::getline(std::ifstream(workshop_ / "log"), complaint);
  throw Unavailable(fmt::format("the C compiler failed ({})", complaint.empty() ? "with no message" : complaint));
}

void Compiler::fit_all_into(std::uint64_t bytes) {
  const std::scoped_lock lock(running_mutex);
  std::uint64_t taken = 0;
  for (const Compiler* compiler : running) taken += memory_of_group(compiler->keeper_);
  if (taken <= bytes) return;
  for (Compiler* compiler : std::exchange(running, {})) {
    compiler->starved_ = true;
    compiler->demolish();
  }
}

}  // namespace kr::native
