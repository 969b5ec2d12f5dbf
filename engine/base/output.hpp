// Writing files so that nobody ever sees half of one. Each throws InputError, with the cause.
#pragma once

#include <filesystem>
#include <string_view>

namespace kr {

// Where kuberace keeps what it can make again. Empty if the user has no such place.
std::filesystem::path cache_directory();

// For before any work is done. It leaves no file behind, but makes the folders on the way.
void require_writable(const std::filesystem::path& path);

void write_atomically(const std::filesystem::path& path, std::string_view contents);

// Removes the file, or empties it where that cannot be or a link leads to it. Leaves a stream alone, and throws
// nothing.
void discard_output(const std::filesystem::path& path);

}  // namespace kr
