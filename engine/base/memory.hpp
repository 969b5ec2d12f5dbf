// How much memory the process has, and how much more it can have before the kernel kills it.
#pragma once

#include <cstdint>
#include <string>

namespace kr {

std::uint64_t resident_memory();

// The least of what the machine, and each cgroup that the process is in, has left.
std::uint64_t available_memory();

// "512 MiB", "1.5 GiB".
std::string format_size(std::uint64_t bytes);

}  // namespace kr
