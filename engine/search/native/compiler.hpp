// One run of the C compiler. It ends with this object or this process, however that ends, and leaves no files.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace kr::native {

// There is no native code to be had: no compiler, say.
class Unavailable : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Starved : public Unavailable {
 public:
  Starved() : Unavailable("the C compiler needs more memory than --max-memory leaves") {}
};

class Compiler {
 public:
  // It works in a private folder of its own, inside `near` if that can be. Throws Unavailable.
  Compiler(const std::string& command, const std::string& code, const std::filesystem::path& near);
  ~Compiler();
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;

  // Throws Unavailable if it has failed.
  bool is_done();
  [[nodiscard]] std::filesystem::path output() const { return workshop_ / "model.so"; }

  // From any thread. If all those that are running take more memory than this, they are ended, as Starved.
  static void fit_all_into(std::uint64_t bytes);

 private:
  void start(const std::string& command, const std::string& code);
  void demolish() const;
  void end();

  std::filesystem::path workshop_;
  int lifeline_ = -1;
  pid_t keeper_ = 0;  // It leads the process group, and ends it once the lifeline closes.
  pid_t worker_ = 0;
  bool starved_ = false;
};

}  // namespace kr::native
