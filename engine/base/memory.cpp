#include "base/memory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace kr {
namespace {

namespace fs = std::filesystem;

// The number that follows the word `key` in a file, or that opens it.
std::optional<std::uint64_t> number_in(const fs::path& path, const std::string& key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

struct Hierarchy {
  const char* root;
  const char* limit;
  const char* anonymous;  // Page cache is not counted, since the kernel reclaims it before it kills.
};

std::uint64_t left_in(const Hierarchy& hierarchy, fs::path group) {
  std::uint64_t left = UINT64_MAX;
  for (;; group = group.parent_path()) {
    const fs::path folder = hierarchy.root / group.relative_path();
    if (const auto limit = number_in(folder / hierarchy.limit)) {
      left =
          std::min(left, *limit - std::min(*limit, number_in(folder / "memory.stat", hierarchy.anonymous).value_or(0)));
    }
    if (!group.has_relative_path()) return left;
  }
}

std::uint64_t memory_in(const fs::path& statm) {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream(statm) >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

std::uint64_t available_memory() {
  std::uint64_t available = number_in("/proc/meminfo", "MemAvailable:").value_or(UINT64_MAX >> 10) << 10;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (controllers.empty()) {
      available = std::min(available, left_in({"/sys/fs/cgroup", "memory.max", "anon"}, path));
    } else if (controllers == "memory") {
      available = std::min(available, left_in({"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"}, path));
    }
  }
  return available;
}

}  // namespace

std::uint64_t resident_memory() { return memory_in("/proc/self/statm"); }

std::uint64_t memory_of_group(pid_t group) {
  std::uint64_t total = 0;
  std::error_code failure;
  for (fs::directory_iterator entry("/proc", failure), end; !failure && entry != end; entry.increment(failure)) {
    const auto process = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (process > 0 && getpgid(process) == group) total += memory_in(entry->path() / "statm");
  }
  return total;
}

std::uint64_t memory_ceiling(std::optional<std::uint64_t> asked) {
  return std::min(asked.value_or(UINT64_MAX), resident_memory() + available_memory() / 10 * 8);
}

std::string format_size(std::uint64_t bytes) {
  constexpr std::uint64_t kMiB = 1 << 20;
  if (bytes < kMiB) return fmt::format("{} bytes", bytes);
  if (bytes < 1024 * kMiB) return fmt::format("{} MiB", bytes / kMiB);
  return fmt::format("{:.1f} GiB", static_cast<double>(bytes) / (1024 * kMiB));
}

}  // namespace kr
