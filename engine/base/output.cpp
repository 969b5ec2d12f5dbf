#include "base/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "base/error.hpp"

namespace kr {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_output(const fs::path& path, const std::error_code& cause) {
  refuse("unwritable-output", fmt::format("cannot write '{}': {}", path.string(), cause.message()));
}

std::error_code last_error() { return {errno, std::generic_category()}; }

// A device or a pipe must not be replaced, and nor must the file that /dev/stdout happens to be.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
}

void write_plainly(const fs::path& path, const fs::path& to, std::string_view contents) {
  std::ofstream stream(to, std::ios::binary | (is_stream(to) ? std::ios::app : std::ios::trunc));
  if (!(stream << contents).flush()) refuse_output(path, last_error());
}

// Writes the contents beside the file, or beside what it links to, and perhaps moves them into its place.
void draft(const fs::path& path, std::string_view contents, bool adopt) {
  std::error_code cause;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, cause), cause);
  if (!cause && (fs::is_directory(real) || !real.has_filename()))
    cause = std::make_error_code(std::errc::is_a_directory);
  if (!cause) fs::create_directories(real.parent_path(), cause);
  if (!cause && fs::exists(real) && access(real.c_str(), W_OK) != 0) cause = last_error();
  if (cause) refuse_output(path, cause);

  const fs::path temporary = real.parent_path() / fmt::format(".kuberace-{}", getpid());
  std::error_code ignored;
  try {
    write_plainly(path, temporary, contents);
  } catch (const InputError&) {
    fs::remove(temporary, ignored);
    throw;
  }
  if (adopt) fs::rename(temporary, real, cause);
  fs::remove(temporary, ignored);
  if (cause) refuse_output(path, cause);
}

}  // namespace

fs::path cache_directory() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? fs::path(value) : fs::path();
  };
  if (const fs::path base = folder_in("XDG_CACHE_HOME"); !base.empty()) return base / "kuberace";
  const fs::path home = folder_in("HOME");
  return home.empty() ? home : home / ".cache/kuberace";
}

void require_writable(const fs::path& path) {
  if (!is_stream(path)) draft(path, {}, false);
}

void write_atomically(const fs::path& path, std::string_view contents) {
  is_stream(path) ? write_plainly(path, path, contents) : draft(path, contents, true);
}

void discard_output(const fs::path& path) {
  std::error_code ignored;
  if (is_stream(path) || !fs::is_regular_file(path, ignored) || access(path.c_str(), W_OK) != 0) return;
  if (fs::is_symlink(path, ignored) || !fs::remove(path, ignored)) fs::resize_file(path, 0, ignored);
}

}  // namespace kr
