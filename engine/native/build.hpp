// Builds generated C with the system's compiler ($CC, or cc) and keeps the result in the user's cache directory.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>

#include "core/kernel.hpp"

namespace kr::native {

// There is no native code to be had: no compiler, say.
class Unavailable : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Build {
 public:
  explicit Build(const core::KernelSource& source);
  // Ends a compiler that is still running.
  ~Build();
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;

  [[nodiscard]] size_t source_size() const { return code_.size(); }
  // Null if the cache has no whole entry for this code.
  [[nodiscard]] std::unique_ptr<core::Kernel> cached() const;
  // Starts the compiler if need be, and returns null while it runs. Throws Unavailable.
  std::unique_ptr<core::Kernel> poll();

 private:
  void start();
  std::unique_ptr<core::Kernel> finish();

  std::string code_;
  std::string command_;
  std::filesystem::path entry_;  // Empty if the user has no cache directory.
  std::filesystem::path workshop_;
  pid_t compiler_ = 0;
};

}  // namespace kr::native
