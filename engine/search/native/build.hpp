// Builds generated C with the system's compiler ($CC, or cc) and keeps the result in the user's cache directory.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "search/interpreter/tape.hpp"
#include "search/native/compiler.hpp"

namespace kr::native {

class Build {
 public:
  explicit Build(std::span<interpreter::Tape> tapes);

  [[nodiscard]] size_t source_size() const { return code_.size(); }
  // Each of these two has the tapes use their compiled code, if it returns true.
  // False if the cache has no whole entry for this code, or one that others could have written.
  [[nodiscard]] bool load_cached() const;
  // Starts the compiler if need be, and returns false while it runs. Throws Unavailable.
  bool poll();

 private:
  void load(const std::filesystem::path& library) const;
  void adopt(const std::filesystem::path& built) const;

  std::span<interpreter::Tape> tapes_;
  std::string code_;
  std::string command_;
  std::filesystem::path entry_;  // Empty if the user has no private cache directory.
  std::optional<Compiler> compiler_;
};

}  // namespace kr::native
