#include "search/native/build.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "search/native/generate.hpp"

namespace kr::native {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string contents(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path cache_directory() {
  if (const fs::path base = environment("XDG_CACHE_HOME"); base.is_absolute()) return base / "kuberace";
  const fs::path home = environment("HOME");
  return home.is_absolute() ? home / ".cache/kuberace" : fs::path();
}

// Not -march=native: a CI cache is restored on all sorts of processors. This flag is part of an entry's name.
const char* vector_flag() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return " -mavx2";
#endif
  return "";
}

}  // namespace

Build::Build(std::span<interpreter::Tape> tapes) : tapes_(tapes), code_(generate_c(tapes)) {
  const std::string compiler = environment("CC");
  command_ = fmt::format("{} -std=c99 -O1{} -w -fPIC -shared -pipe", compiler.empty() ? "cc" : compiler, vector_flag());
  utsname system{};
  uname(&system);
  if (const fs::path cache = cache_directory(); !cache.empty())
    entry_ = cache / (digest(system.machine + command_ + code_) + ".so");
}

Build::~Build() {
  if (compiler_ != 0) {
    kill(-compiler_, SIGKILL);
    waitpid(compiler_, nullptr, 0);
  }
  std::error_code ignored;
  fs::remove_all(workshop_, ignored);
}

void Build::load(const fs::path& library) const {
  void* const opened = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (opened == nullptr) throw Unavailable(dlerror());
  const std::shared_ptr<void> handle(opened, dlclose);
  using Function = void (*)(const void* bytes, void* narrow, void* wide);
  const auto* functions = static_cast<const Function*>(dlsym(opened, "kr_tapes"));
  if (functions == nullptr) throw Unavailable("the compiler's output lacks the model's functions");
  for (interpreter::Tape& tape : tapes_) {
    tape.use([handle, function = *functions++](const void* bytes, void* narrow, void* wide) {
      function(bytes, narrow, wide);
    });
  }
}

// An entry ends with the digest of its name and the rest of it, which the dynamic loader does not mind.
bool Build::load_cached() const {
  const std::string bytes = contents(entry_);
  const size_t length = bytes.size() - std::min(bytes.size(), digest("").size());
  if (bytes.substr(length) != digest(entry_.filename().string() + bytes.substr(0, length))) return false;
  try {
    load(entry_);
    return true;
  } catch (const Unavailable&) {
    return false;
  }
}

// The work is done beside the cache, so that one rename publishes it; without a usable cache, in a temporary folder.
void Build::start() {
  std::error_code ignored;
  for (const fs::path& parent : {entry_.parent_path(), fs::temp_directory_path(ignored)}) {
    fs::create_directories(parent, ignored);
    std::string pattern = parent / "kuberace-build-XXXXXX";
    if (workshop_.empty() && !parent.empty() && mkdtemp(pattern.data()) != nullptr) workshop_ = pattern;
  }
  if (workshop_.empty()) throw Unavailable("there is no writable cache or temporary directory");
  std::ofstream(workshop_ / "model.c") << code_;

  // $CC is a command and not a path, as it is for make.
  std::array<std::string, 5> words{
      "sh", "-c", fmt::format(R"(TMPDIR="$1" {} "$1/model.c" -o "$1/model.so" >"$1/log" 2>&1 </dev/null)", command_),
      "sh", workshop_};
  std::array<char*, words.size() + 1> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int failure = posix_spawn(&compiler_, "/bin/sh", nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (failure == 0) return;
  compiler_ = 0;
  throw Unavailable("cannot start the C compiler: " + std::generic_category().message(failure));
}

void Build::finish() {
  const fs::path built = workshop_ / "model.so";
  const std::string seal = digest(entry_.filename().string() + contents(built));
  std::ofstream(built, std::ios::binary | std::ios::app) << seal;
  load(built);
  std::error_code ignored;
  fs::rename(built, entry_, ignored);
}

bool Build::poll() {
  if (workshop_.empty()) start();
  int status = 0;
  if (waitpid(compiler_, &status, WNOHANG) == 0) return false;
  compiler_ = 0;
  if (status == 0) {
    finish();
    return true;
  }
  const std::string log = contents(workshop_ / "log");
  throw Unavailable(
      fmt::format("the C compiler failed ({})", log.empty() ? "with no message" : log.substr(0, log.find('\n'))));
}

}  // namespace kr::native
