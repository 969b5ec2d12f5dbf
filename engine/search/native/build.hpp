// Builds generated C with the system's compiler ($CC, or cc) and keeps the result in the user's cache directory.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>

#include "search/interpreter/tape.hpp"

namespace kr::native {

// There is no native code to be had: no compiler, say.
class Unavailable : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Build {
 public:
  explicit Build(std::span<interpreter::Tape> tapes);
  // Ends a compiler that is still running.
  ~Build();
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;

  [[nodiscard]] size_t source_size() const { return code_.size(); }
  // Each of these two has the tapes use their compiled code, if it returns true.
  // False if the cache has no whole entry for this code.
  [[nodiscard]] bool load_cached() const;
  // Starts the compiler if need be, and returns false while it runs. Throws Unavailable.
  bool poll();

 private:
  void load(const std::filesystem::path& library) const;
  void start();
  void finish();

  std::span<interpreter::Tape> tapes_;
  std::string code_;
  std::string command_;
  std::filesystem::path entry_;  // Empty if the user has no cache directory.
  std::filesystem::path workshop_;
  pid_t compiler_ = 0;
};

}  // namespace kr::native
