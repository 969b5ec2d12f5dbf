// Chooses how the kernel runs its tapes. Left to itself it interprets, until that has cost about what compiling would.
#pragma once

#include <optional>
#include <string>

#include "base/budget.hpp"
#include "search/interpreter/interpreter.hpp"
#include "search/native/build.hpp"
#include "search/options.hpp"
#include "search/problem.hpp"

namespace kr::search {

class Backends {
 public:
  // For Backend::Native it waits for the compiler, and refuses if there is none.
  Backends(const Problem& problem, Backend choice, Budget& budget);

  [[nodiscard]] const interpreter::Interpreter& kernel() const { return kernel_; }
  // Call it between levels: it may change the kernel.
  void reconsider();

  [[nodiscard]] const char* name() const { return native_ ? "native" : "interpreter"; }
  [[nodiscard]] const std::string& warning() const { return warning_; }

 private:
  interpreter::Interpreter kernel_;
  std::optional<native::Build> build_;
  bool native_ = false;
  bool settled_;
  std::string warning_;
};

}  // namespace kr::search
