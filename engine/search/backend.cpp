#include "search/backend.hpp"

#include <fmt/core.h>

#include "base/error.hpp"

namespace kr::search {

using namespace std::chrono_literals;

Backends::Backends(const Problem& problem, Backend choice, Budget& budget)
    : kernel_(problem.kernel_source()), settled_(choice != Backend::Auto) {
  if (choice != Backend::Native) return;
  try {
    native::Build build(kernel_.tapes());
    for (native_ = build.load_cached(); !native_; native_ = build.poll()) {
      budget.check();
      std::this_thread::sleep_for(2ms);
    }
  } catch (const native::Starved& failure) {
    throw Stopped(failure.what());
  } catch (const native::Unavailable& failure) {
    refuse("no-native-code", fmt::format("--backend native cannot be honoured: {}", failure.what()), {},
           "install a C compiler or name one in CC, or use --backend auto");
  }
}

void Backends::reconsider() {
  constexpr auto kBeforeLookingInCache = 10ms;
  constexpr auto kCompileTimePerByte = 4us;
  if (settled_) return;
  const auto elapsed = kernel_.time_on_tapes();
  try {
    if (!build_ && elapsed > kBeforeLookingInCache) {
      native_ = build_.emplace(kernel_.tapes()).load_cached();
    } else if (build_ && elapsed > kCompileTimePerByte * build_->source_size()) {
      native_ = build_->poll();
    }
    settled_ = native_;
  } catch (const native::Unavailable& failure) {
    warning_ = fmt::format("the search ran on the interpreter, since {}", failure.what());
    settled_ = true;
    build_.reset();
  }
}

}  // namespace kr::search
