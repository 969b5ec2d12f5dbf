// Once Z3 has been interrupted, nothing that comes of its answer is believed: no verdict, and no fault either.
#include <catch2/catch.hpp>

#include "check/smt/guarded.hpp"

namespace kr::smt {
namespace {

TEST_CASE("Work that is interrupted inside Z3 ends as stopped, whatever it returns or throws", "[smt]") {
  const std::array<std::function<bool()>, 3> endings{
      [] { return true; }, []() -> bool { throw InternalError("it found timestamps and then lost them"); },
      []() -> bool { throw z3::exception("canceled"); }};
  const size_t index = GENERATE(0, 1, 2);
  std::atomic<bool> interrupted = false;
  Budget budget({.interrupted = &interrupted});
  z3::context context;
  if (index > 0) CHECK_THROWS_AS(guarded(context, budget, endings.at(index)), InternalError);
  const auto interrupted_work = [&] {
    interrupted = true;
    while (!budget.exhausted()) std::this_thread::yield();
    return endings.at(index)();
  };
  CHECK_THROWS_AS(guarded(context, budget, interrupted_work), Stopped);
}

}  // namespace
}  // namespace kr::smt
