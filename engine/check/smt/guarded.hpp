#pragma once

#include <z3++.h>

#include <string>

#include "base/budget.hpp"
#include "base/error.hpp"

namespace kr::smt {

// Runs `work`, which uses Z3, under the budget. Once interrupted, Z3 may answer sat or unsat at random, so this then
// throws Stopped in place of whatever the work returned or threw. Z3 remembers an interruption: the context is of no
// more use after one.
template <class Work>
auto guarded(z3::context& context, Budget& budget, Work work) {
  const auto interruptibly = [&] {
    const Budget::Alarm alarm(budget, [&] { context.interrupt(); });
    return work();
  };
  try {
    budget.check();
    auto result = interruptibly();
    budget.check();
    return result;
  } catch (const z3::exception& failure) {
    budget.check();
    if (std::string_view(failure.msg()) == "out of memory") throw std::bad_alloc();
    throw InternalError(std::string("Z3 failed: ") + failure.msg());
  } catch (...) {
    budget.check();
    throw;
  }
}

}  // namespace kr::smt
