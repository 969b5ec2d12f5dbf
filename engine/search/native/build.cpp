#include "search/native/build.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/utsname.h>
#include <xxhash.h>

#include <fstream>
#include <sstream>

#include "base/output.hpp"
#include "search/native/generate.hpp"
#include "search/native/privacy.hpp"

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
  if (const fs::path cache = cache_directory(); make_private_folder(cache))
    entry_ = cache / (digest(system.machine + command_ + code_) + ".so");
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
  if (!is_private(entry_)) return false;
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

void Build::adopt(const fs::path& built) const {
  const std::string seal = digest(entry_.filename().string() + contents(built));
  std::ofstream(built, std::ios::binary | std::ios::app) << seal;
  load(built);
  std::error_code failure;
  fs::permissions(built, fs::perms::owner_all, failure);
  if (!failure) fs::rename(built, entry_, failure);
}

// The work is done beside the cache, so that one rename publishes it.
bool Build::poll() {
  if (!compiler_) compiler_.emplace(command_, code_, entry_.parent_path());
  if (!compiler_->is_done()) return false;
  adopt(compiler_->output());
  compiler_.reset();
  return true;
}

}  // namespace kr::native
