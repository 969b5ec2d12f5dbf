#include "search/backend.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "interpreter/interpreter.hpp"

namespace kr::search {

using namespace std::chrono_literals;

Backends::Backends(const Problem& problem, Backend choice, Budget& budget)
    : problem_(problem), settled_(choice != Backend::Auto) {
  if (choice != Backend::Native) {
    kernel_ = interpreter::make_kernel(problem.kernel_source());
    return;
  }
  try {
    native::Build build(problem.kernel_source());
    for (kernel_ = build.cached(); !kernel_; kernel_ = build.poll()) {
      budget.check();
      std::this_thread::sleep_for(2ms);
    }
    native_ = true;
  } catch (const native::Unavailable& failure) {
    refuse("no-native-code", fmt::format("--backend native cannot be honoured: {}", failure.what()), {},
           "install a C compiler or name one in CC, or use --backend auto");
  }
}

void Backends::reconsider() {
  constexpr auto kBeforeLookingInCache = 10ms;
  constexpr auto kCompileTimePerByte = 5us;
  if (settled_) return;
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  std::unique_ptr<core::Kernel> compiled;
  try {
    if (!build_ && elapsed > kBeforeLookingInCache) {
      compiled = build_.emplace(problem_.kernel_source()).cached();
    } else if (build_ && elapsed > kCompileTimePerByte * build_->source_size()) {
      compiled = build_->poll();
    }
  } catch (const native::Unavailable& failure) {
    warning_ = fmt::format("the search ran on the interpreter, since {}", failure.what());
    settled_ = true;
  }
  if (!compiled) return;
  kernel_ = std::move(compiled);
  native_ = settled_ = true;
}

}  // namespace kr::search
