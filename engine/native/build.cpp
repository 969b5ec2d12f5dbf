#include "native/build.hpp"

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

#include "native/generate.hpp"

namespace kr::native {
namespace {

namespace fs = std::filesystem;
using core::Word;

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

class Library final : public core::Kernel {
 public:
  explicit Library(const fs::path& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose) {
    if (!handle_) throw Unavailable(dlerror());
    expand_ = reinterpret_cast<decltype(expand_)>(dlsym(handle_.get(), "kr_expand"));
    probe_ = reinterpret_cast<decltype(probe_)>(dlsym(handle_.get(), "kr_probe"));
    if (expand_ == nullptr || probe_ == nullptr) throw Unavailable("the compiler's output lacks the model's functions");
  }

  size_t expand(const Word* states, size_t count, Word* successors, core::Cause* causes) const override {
    return expand_(states, count, successors, causes);
  }
  void probe(size_t which, const Word* states, size_t count, Word* rows) const override {
    probe_(which, states, count, rows);
  }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
  size_t (*expand_)(const Word*, size_t, Word*, core::Cause*);
  void (*probe_)(size_t, const Word*, size_t, Word*);
};

}  // namespace

// No -march=native: a CI cache is restored on all sorts of processors.
Build::Build(const core::KernelSource& source) : code_(generate_c(source)) {
  constexpr size_t kTooLongToOptimise = 200'000;
  const std::string compiler = environment("CC");
  command_ = fmt::format("{} -std=c99 {} -w -fPIC -shared -pipe", compiler.empty() ? "cc" : compiler,
                         code_.size() < kTooLongToOptimise ? "-O2" : "-O1");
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

// An entry ends with the digest of its name and the rest of it, which the dynamic loader does not mind.
std::unique_ptr<core::Kernel> Build::cached() const {
  const std::string bytes = contents(entry_);
  const size_t length = bytes.size() - std::min(bytes.size(), digest("").size());
  if (bytes.substr(length) != digest(entry_.filename().string() + bytes.substr(0, length))) return {};
  try {
    return std::make_unique<Library>(entry_);
  } catch (const Unavailable&) {
    return {};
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

std::unique_ptr<core::Kernel> Build::finish() {
  const fs::path built = workshop_ / "model.so";
  const std::string seal = digest(entry_.filename().string() + contents(built));
  std::ofstream(built, std::ios::binary | std::ios::app) << seal;
  auto library = std::make_unique<Library>(built);
  std::error_code ignored;
  fs::rename(built, entry_, ignored);
  return library;
}

std::unique_ptr<core::Kernel> Build::poll() {
  if (workshop_.empty()) start();
  int status = 0;
  if (waitpid(compiler_, &status, WNOHANG) == 0) return {};
  compiler_ = 0;
  if (status == 0) return finish();
  const std::string log = contents(workshop_ / "log");
  throw Unavailable(
      fmt::format("the C compiler failed ({})", log.empty() ? "with no message" : log.substr(0, log.find('\n'))));
}

}  // namespace kr::native
