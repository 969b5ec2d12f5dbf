// How much memory the process has, and how much more it can have before the kernel kills it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

namespace kr {

std::uint64_t resident_memory();

// Of every process in a process group.
std::uint64_t memory_of_group(pid_t group);

// What was asked for, but no more than the process has now and most of what the machine and each cgroup have left.
std::uint64_t memory_ceiling(std::optional<std::uint64_t> asked);

// "512 MiB", "1.5 GiB".
std::string format_size(std::uint64_t bytes);

}  // namespace kr
